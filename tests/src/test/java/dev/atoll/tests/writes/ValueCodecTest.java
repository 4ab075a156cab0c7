package dev.atoll.tests.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Dictionary;
import dev.atoll.dialect.SchemaReader;
import dev.atoll.dialect.ValueCodec;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import dev.atoll.tests.writes.Specimens.Reach;
import dev.atoll.tests.writes.Specimens.Specimen;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values come back unchanged from an inline relation, and from a site of any DBMS that agrees to keep their type. */
final class ValueCodecTest {
    private static final int ROWS = 6;

    /** Enough for the PostgreSQL driver to switch to binary results. */
    private static final int READS = 7;

    @ParameterizedTest
    @EnumSource
    void valuesSurviveEveryWayOfTravelling(Dbms dialect) throws SQLException {
        List<Specimen> specimens = Specimens.of(dialect);
        SoftAssertions softly = new SoftAssertions();
        try (Database home = Servers.create(dialect);
                Connection origin = home.connect()) {
            List<ColumnType> types = create(origin, dialect, specimens);
            List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
            List<@Nullable Object[]> rows = read(origin, dialect, "origin", all, types);
            for (Dbms dbms : Stream.of(Dbms.values()).filter(Servers::has).toList()) {
                ValueCodec codec = Dialect.of(dbms).values();
                List<Integer> kept = new ArrayList<>();
                for (int i : all) {
                    Reach reach =
                            dbms == dialect ? Reach.ANY_SITE : specimens.get(i).reach();
                    softly.assertThat(codec.storage(types.get(i), dialect).isEmpty())
                            .as("%s at %s", types.get(i).sql(), dbms)
                            .isEqualTo(reach == Reach.OWN_DBMS_TYPE);
                    if (reach == Reach.ANY_SITE) {
                        kept.add(i);
                    }
                }
                try (Database other = Servers.create(dbms);
                        Connection site = other.connect()) {
                    store(site, dbms, dialect, kept, types, rows);
                    for (String table : List.of("bound", "related")) {
                        List<@Nullable Object[]> back = read(site, dbms, table, kept, types);
                        for (int i : kept) {
                            softly.assertThat(column(back, i))
                                    .as("%s, %s at %s", types.get(i).sql(), table, dbms)
                                    .isEqualTo(column(rows, i));
                        }
                        if (dbms == dialect) {
                            for (int i : kept) {
                                String query = "SELECT c" + i + " FROM %s ORDER BY n";
                                softly.assertThat(Jdbc.rows(site, query.formatted(table)))
                                        .isEqualTo(Jdbc.rows(origin, query.formatted("origin")));
                            }
                        }
                    }
                }
            }
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @EnumSource
    void relationHasAnyNumberOfRows(Dbms dbms) throws SQLException {
        ValueCodec codec = Dialect.of(dbms).values();
        try (Database database = Servers.create(dbms);
                Connection site = database.connect()) {
            for (int size : new int[] {0, 70_000}) {
                List<@Nullable Object[]> values = new ArrayList<>();
                IntStream.range(0, size).forEach(i -> values.add(new Object[] {(long) i}));
                Sql relation = codec.relation(new Rows(List.of("x"), List.of(codec.type("integer", null)), values));
                Sql query = new Sql.Builder()
                        .add("SELECT COUNT(*) FROM ")
                        .add(relation)
                        .add(" r")
                        .build();
                try (PreparedStatement statement = site.prepareStatement(query.text())) {
                    codec.bind(statement, query, Arguments.NONE);
                    ResultSet count = statement.executeQuery();
                    assertThat(count.next()).isTrue();
                    assertThat(count.getInt(1)).isEqualTo(size);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void typesFromResultMetadataKeepTheValuesToo(Dbms dbms) throws SQLException {
        ValueCodec codec = Dialect.of(dbms).values();
        try (Database home = Servers.create(dbms);
                Connection site = home.connect()) {
            List<ColumnType> declared = create(site, dbms, Specimens.of(dbms));
            List<ColumnType> types = new ArrayList<>();
            try (PreparedStatement statement = site.prepareStatement("SELECT * FROM origin")) {
                ResultSetMetaData metadata = statement.executeQuery().getMetaData();
                for (int i = 0; i < declared.size(); i++) {
                    types.add(codec.type(metadata, i + 1));
                }
            }
            List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
            store(site, dbms, dbms, all, types, read(site, dbms, "origin", all, types));
            for (int i : all) {
                String query = "SELECT c" + i + " FROM %s ORDER BY n";
                assertThat(Jdbc.rows(site, query.formatted("related")))
                        .as(types.get(i).sql())
                        .isEqualTo(Jdbc.rows(site, query.formatted("origin")));
            }
            assertThat(types)
                    .extracting(ColumnType::collation)
                    .containsAll(declared.stream()
                            .filter(ColumnType::isText)
                            .map(ColumnType::collation)
                            .toList());
        }
    }

    private static List<ColumnType> create(Connection site, Dbms dbms, List<Specimen> specimens) throws SQLException {
        StringJoiner columns = new StringJoiner(", ", "CREATE TABLE origin (", ", n INT)");
        IntStream.range(0, specimens.size())
                .forEach(i -> columns.add("c" + i + " " + specimens.get(i).type()));
        Jdbc.execute(site, columns.toString());
        for (int row = 0; row < ROWS; row++) {
            StringJoiner values = new StringJoiner(", ", "INSERT INTO origin VALUES (", ", " + row + ")");
            for (Specimen specimen : specimens) {
                values.add(
                        row < specimen.literals().size() ? specimen.literals().get(row) : "NULL");
            }
            Dictionary.execute(site, values.toString());
        }
        SchemaReader reader = Dialect.of(dbms).schema().reader();
        TableName name =
                new TableName(reader.currentSchema(site), Dialect.of(dbms).fold("origin"));
        return Objects.requireNonNull(reader.describe(site, name)).columns().stream()
                .limit(specimens.size())
                .map(Column::type)
                .toList();
    }

    /** Fills one table by parameters, and another from an inline relation. */
    private static void store(
            Connection site,
            Dbms dbms,
            Dbms dialect,
            List<Integer> kept,
            List<ColumnType> types,
            List<@Nullable Object[]> rows)
            throws SQLException {
        ValueCodec codec = Dialect.of(dbms).values();
        List<String> names = new ArrayList<>(kept.stream().map(i -> "c" + i).toList());
        List<ColumnType> stored = new ArrayList<>(kept.stream()
                .map(i -> codec.storage(types.get(i), dialect).orElseThrow())
                .toList());
        names.add("n");
        stored.add(codec.type("integer", null));
        String columns = IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i) + " " + codec.declare(stored.get(i)))
                .collect(Collectors.joining(", ", " (", ")"));
        Jdbc.execute(site, "CREATE TABLE bound" + columns, "CREATE TABLE related" + columns);
        List<@Nullable Object[]> values = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            @Nullable Object[] picked = new Object[names.size()];
            IntStream.range(0, kept.size()).forEach(i -> picked[i] = row[kept.get(i)]);
            picked[kept.size()] = (long) values.size();
            values.add(picked);
            Sql.Builder insert = new Sql.Builder().add("INSERT INTO bound VALUES (");
            IntStream.range(0, picked.length)
                    .forEach(i -> insert.add(i == 0 ? "" : ", ").add(new Sql.Value(stored.get(i), picked[i])));
            run(site, codec, insert.add(")").build());
        }
        Sql relation = codec.relation(new Rows(names, stored, values));
        run(
                site,
                codec,
                new Sql.Builder()
                        .add("INSERT INTO related SELECT * FROM ")
                        .add(relation)
                        .add(" r")
                        .build());
    }

    private static void run(Connection site, ValueCodec codec, Sql sql) throws SQLException {
        try (PreparedStatement statement = site.prepareStatement(sql.text())) {
            codec.bind(statement, sql, Arguments.NONE);
            statement.executeUpdate();
        }
    }

    private static List<@Nullable Object[]> read(
            Connection site, Dbms dbms, String table, List<Integer> columns, List<ColumnType> types)
            throws SQLException {
        ValueCodec codec = Dialect.of(dbms).values();
        String items =
                columns.stream().map(i -> codec.exact("c" + i, types.get(i))).collect(Collectors.joining(", "));
        List<@Nullable Object[]> first = new ArrayList<>();
        try (PreparedStatement statement =
                site.prepareStatement("SELECT " + items + " FROM " + table + " ORDER BY n")) {
            for (int time = 0; time < READS; time++) {
                ResultSet result = statement.executeQuery();
                for (int number = 0; result.next(); number++) {
                    @Nullable Object[] row = new Object[types.size()];
                    for (int i = 0; i < columns.size(); i++) {
                        row[columns.get(i)] = codec.read(result, i + 1, types.get(columns.get(i)));
                    }
                    if (time == 0) {
                        first.add(row);
                    }
                    for (int i : columns) {
                        assertThat(row[i]).as(types.get(i).sql()).isEqualTo(first.get(number)[i]);
                    }
                }
            }
        }
        return first;
    }

    private static @Nullable Object[] column(List<@Nullable Object[]> rows, int index) {
        return rows.stream().map(row -> row[index]).toArray();
    }
}
