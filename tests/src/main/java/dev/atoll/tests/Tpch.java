package dev.atoll.tests;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The TPC-H schema, data and 22 queries, in any of the dialects. */
public final class Tpch {
    public static final int QUERIES = 22;

    /** Parents come before their children. */
    public static final List<String> TABLES =
            List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

    private static final Map<String, String> PRIMARY_KEYS = Map.of(
            "region", "r_regionkey",
            "nation", "n_nationkey",
            "supplier", "s_suppkey",
            "customer", "c_custkey",
            "part", "p_partkey",
            "partsupp", "ps_partkey, ps_suppkey",
            "orders", "o_orderkey",
            "lineitem", "l_orderkey, l_linenumber");

    /** The foreign keys that no primary key begins with. */
    private static final List<String> INDEXES = List.of(
            "nation (n_regionkey)",
            "supplier (s_nationkey)",
            "customer (c_nationkey)",
            "partsupp (ps_suppkey)",
            "orders (o_custkey)",
            "lineitem (l_partkey, l_suppkey)",
            "lineitem (l_suppkey)");

    /** Where the tables lie on the sites home, b and c. Region and nation are everywhere. */
    public enum Layout {
        /** Each table is hashed on the first column of its key, so orders meet their lines and parts their supplies. */
        STANDARD(Map.of()),
        /** Orders lie with their customers and lines with their parts, so the largest join is not co-located. */
        ALTERNATIVE(Map.of("orders", "o_custkey", "lineitem", "l_partkey", "partsupp", "ps_suppkey"));

        @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable
        private final Map<String, String> hashColumns;

        Layout(Map<String, String> hashColumns) {
            this.hashColumns = hashColumns;
        }

        /** Empty for a table that is everywhere. */
        public Optional<String> hashColumn(String table) {
            return table.equals("region") || table.equals("nation")
                    ? Optional.empty()
                    : Optional.of(hashColumns.getOrDefault(table, primaryKey(table).replaceAll(",.*", "")));
        }
    }

    private Tpch() {}

    /** Fills one plain database. */
    public static void load(Database database, double scale) throws SQLException {
        try (Connection connection = database.withFastBatches().connect()) {
            createTables(connection);
            insertRows(connection, scale);
            createIndexes(connection);
        }
        database.analyze();
    }

    /** Fills a cluster through Atoll. */
    public static void load(Cluster cluster, Layout layout, double scale) throws SQLException {
        createTables(cluster.atoll());
        for (String table : TABLES) {
            cluster.execute("DISTRIBUTE TABLE " + table + layout.hashColumn(table)
                    .map(column -> " BY HASH (" + column + ") (AT home, AT b, AT c)")
                    .orElse(" AT home COPIES (b, c)"));
        }
        insertRows(cluster.atoll(), scale);
        createIndexes(cluster.atoll());
        cluster.analyze(TABLES);
    }

    /** Query 1 to 22 with the standard's validation parameters. Query 15 has its view as a CTE. */
    public static String query(int number) {
        return Resources.text("/io/trino/tpch/queries/q" + number + ".sql")
                .replaceAll("(?m)^--.*", "")
                .replaceAll("\\s+", " ")
                .replaceAll("CREATE OR REPLACE VIEW (\\w+) AS ([^;]*);", "WITH $1 AS ($2)")
                .replaceAll("decimal '([\\d.]+)'", "$1")
                .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
                .replaceAll("\\bvalue\\b", "stock_value")
                .replace(";", "")
                .strip();
    }

    /** The names and types of a table's columns, as in CREATE TABLE. */
    public static String columns(String table) {
        return TpchTable.getTable(table).getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
                .collect(Collectors.joining(", "));
    }

    public static void createTables(Connection connection) throws SQLException {
        for (String table : TABLES) {
            Jdbc.execute(connection, "CREATE TABLE %s (%s, PRIMARY KEY (%s))".formatted(table, columns(table), primaryKey(table)));
        }
    }

    public static void insertRows(Connection connection, double scale) throws SQLException {
        for (String table : TABLES) {
            Jdbc.insert(connection, table, rows(TpchTable.getTable(table), scale));
        }
    }

    public static void createIndexes(Connection connection) throws SQLException {
        for (String index : INDEXES) {
            Jdbc.execute(connection, "CREATE INDEX " + index.replaceAll("\\W+", "_") + "index ON " + index);
        }
    }

    private static String primaryKey(String table) {
        return Objects.requireNonNull(PRIMARY_KEYS.get(table));
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15,2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> Stream<List<?>> rows(TpchTable<E> table, double scale) {
        Stream<E> entities = StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false);
        if (table.getTableName().equals("partsupp")) {
            // Below scale 0.03 the generator gives some parts the same supplier twice.
            Set<List<Object>> keys = new HashSet<>();
            entities = entities.filter(row -> keys.add(List.of(value(table.getColumn("ps_partkey"), row), value(table.getColumn("ps_suppkey"), row))));
        }
        return entities.map(row -> table.getColumns().stream().map(column -> value(column, row)).toList());
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Math.toIntExact(column.getIdentifier(row));
            case INTEGER -> column.getInteger(row);
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case VARCHAR -> column.getString(row);
        };
    }
}
