package dev.atoll.sql;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.View;
import dev.atoll.dialect.Dialect;
import dev.atoll.plan.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small schema for the PostgreSQL and MySQL dialects. */
final class Shop implements Schema {
    static final Dialect H2 = Dialect.of(Dbms.H2);
    static final Dialect MYSQL = Dialect.of(Dbms.MYSQL);
    static final Dialect POSTGRESQL = Dialect.of(Dbms.POSTGRESQL);
    static final Table CRATE = table("", "crate", "id", "farm", "kg");

    private static final List<Table> TABLES =
            List.of(CRATE, table("", "slip", "id", "crate_id"), table("archive", "crate", "id", "farm", "kg"));

    static Parsed parse(String sql, Dialect dialect) throws SQLException {
        return Parser.parse(sql, dialect, new Shop());
    }

    static Query.Select select(String sql) throws SQLException {
        return (Query.Select) parse(sql, POSTGRESQL).statement();
    }

    /** As PostgreSQL's SQL, without the quotes around names. */
    static String show(Expr expr) {
        return printer(POSTGRESQL).print(expr).text().replace("\"", "");
    }

    static String show(Query query) {
        return printer(POSTGRESQL).print(query).text().replace("\"", "");
    }

    static SqlPrinter printer(Dialect dialect) {
        return new SqlPrinter(
                dialect, source -> Sql.of(((From.Scan) source).table().shell()));
    }

    private static Table table(String schema, String name, String... columns) {
        ColumnType type = new ColumnType(ColumnType.Kind.INTEGER, "int", 10, 0, null);
        return new Table(
                new TableName(schema, name),
                0,
                Table.State.PLAIN,
                schema + "_" + name,
                Stream.of(columns)
                        .map(column -> new Column(column, type, true, Column.Fill.NULL, null, null, true))
                        .toList(),
                List.of(),
                List.of(),
                new Layout.ByColumns(List.of()));
    }

    @Override
    public @Nullable Table table(List<String> parts) {
        String name = String.join(".", parts).replace("public.", "");
        return TABLES.stream()
                .filter(table -> table.name().toString().equalsIgnoreCase(name))
                .findAny()
                .orElse(null);
    }

    @Override
    public @Nullable View view(List<String> parts) {
        return parts.equals(List.of("endless"))
                ? new View(new TableName("", "endless"), List.of(), "SELECT * FROM endless", "_endless")
                : null;
    }
}
