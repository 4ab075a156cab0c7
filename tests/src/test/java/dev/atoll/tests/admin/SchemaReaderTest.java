package dev.atoll.tests.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Check;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.Column.Fill;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.ForeignKey.Action;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.UniqueKey;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.SchemaReader;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaReaderTest {
    @ParameterizedTest
    @EnumSource(Dbms.class)
    void describesATableExactly(Dbms dbms) throws SQLException {
        Dialect dialect = Dialect.of(dbms);
        SchemaReader reader = dialect.schema().reader();
        String odd = "we(i,r\"d`";
        try (Database database = Servers.create(dbms);
                Connection site = database.connect()) {
            Jdbc.execute(
                    site,
                    "CREATE TABLE p (a INT, b INT, PRIMARY KEY (a, b))",
                    "CREATE TABLE t (id INT " + (dbms == Dbms.MYSQL ? "AUTO_INCREMENT" : "GENERATED ALWAYS AS IDENTITY")
                            + " PRIMARY KEY, " + dialect.quote(odd) + " VARCHAR(20) DEFAULT 'it''s, (AS x' NOT NULL,"
                            + " x INT, y INT, n DECIMAL(7,2),"
                            + " twice INT GENERATED ALWAYS AS (x * 2)" + (dbms == Dbms.H2 ? "," : " STORED,")
                            + " CONSTRAINT u UNIQUE (" + dialect.quote(odd) + ", n), CONSTRAINT c CHECK (n > 0),"
                            + " CONSTRAINT f FOREIGN KEY (y, x) REFERENCES p (a, b) ON DELETE RESTRICT)",
                    "CREATE TABLE k (t_id INT, FOREIGN KEY (t_id) REFERENCES t (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                    "CREATE INDEX i ON t (n DESC)",
                    "CREATE VIEW v AS SELECT x FROM t");
            String schema = reader.currentSchema(site);
            Function<String, TableName> named = name -> new TableName(schema, dialect.fold(name));
            TableDefinition t = Objects.requireNonNull(reader.describe(site, named.apply("t")));

            assertThat(t.columns())
                    .extracting(Column::fill)
                    .containsExactly(Fill.IDENTITY, Fill.DEFAULT, Fill.NULL, Fill.NULL, Fill.NULL, Fill.GENERATED);
            Column text = t.columns().get(1);
            assertThat(text.name()).isEqualTo(odd);
            assertThat(text.nullable()).isFalse();
            assertThat(Jdbc.rows(site, "SELECT " + text.expression())).containsExactly("it's, (AS x");
            assertThat(t.columns().get(4).type())
                    .extracting(ColumnType::precision, ColumnType::scale)
                    .containsExactly(7, 2);
            assertThat(t.keys())
                    .extracting(UniqueKey::columns)
                    .containsExactly(List.of(dialect.fold("id")), List.of(odd, dialect.fold("n")));
            assertThat(t.indexes())
                    .anyMatch(index ->
                            index.name().equalsIgnoreCase("i") && index.body().contains("DESC"));
            assertThat(t.checks()).extracting(Check::name).containsExactly(dialect.fold("c"));
            assertThat(t.foreignKeys().get(0).columns()).containsExactly(dialect.fold("y"), dialect.fold("x"));
            assertThat(t.foreignKeys().get(0).parent()).isEqualTo(named.apply("p"));
            assertThat(Objects.requireNonNull(reader.describe(site, named.apply("k")))
                            .foreignKeys()
                            .get(0))
                    .extracting(ForeignKey::onDelete, ForeignKey::onUpdate)
                    .containsExactly(Action.SET_NULL, Action.CASCADE);
            assertThat(reader.children(site, named.apply("t"))).containsExactly(named.apply("k"));
            assertThat(reader.readers(site, named.apply("t"))).containsExactly(named.apply("v"));
            assertThat(reader.obstacles(site, named.apply("t"))).isEmpty();
            assertThat(reader.describe(site, named.apply("absent"))).isNull();

            String fingerprint = reader.fingerprint(site, named.apply("t"));
            Jdbc.execute(site, "INSERT INTO t (n) VALUES (1)");
            assertThat(reader.fingerprint(site, named.apply("t"))).isEqualTo(fingerprint);
            Jdbc.execute(site, "ALTER TABLE t ALTER COLUMN n SET DEFAULT 3");
            assertThat(reader.fingerprint(site, named.apply("t"))).isNotEqualTo(fingerprint);
        }
    }
}
