package dev.atoll.tests;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The TPC-H schema, data and 22 queries, in any of the dialects. */
public final class Tpch {
    public static final int QUERIES = 22;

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
    private static final Map<String, List<String>> INDEXES = Map.of(
            "nation", List.of("n_regionkey"),
            "supplier", List.of("s_nationkey"),
            "customer", List.of("c_nationkey"),
            "partsupp", List.of("ps_suppkey"),
            "orders", List.of("o_custkey"),
            "lineitem", List.of("l_partkey, l_suppkey", "l_suppkey"));

    private Tpch() {}

    /** Each table is hashed on the first column of its key, so orders meet their lines and parts their supplies. */
    public static Workload standard(double scale) {
        return workload(scale, Map.of());
    }

    /** Orders lie with their customers and lines with their parts, so the largest join is not co-located. */
    public static Workload alternative(double scale) {
        return workload(scale, Map.of("orders", "o_custkey", "lineitem", "l_partkey", "partsupp", "ps_suppkey"));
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

    private static Workload workload(double scale, Map<String, String> hashColumns) {
        List<Workload.Relation> tables = new ArrayList<>();
        for (TpchTable<?> table : TpchTable.getTables()) {
            String name = table.getTableName();
            String key = Objects.requireNonNull(PRIMARY_KEYS.get(name));
            tables.add(new Workload.Relation(
                    name,
                    table.getColumns().stream()
                            .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
                            .toList(),
                    key,
                    INDEXES.getOrDefault(name, List.of()),
                    name.equals("region") || name.equals("nation")
                            ? null
                            : hashColumns.getOrDefault(name, key.replaceAll(",.*", "")),
                    () -> rows(table, scale)));
        }
        Map<String, String> queries = new LinkedHashMap<>();
        IntStream.rangeClosed(1, QUERIES).forEach(number -> queries.put("Q" + number, query(number)));
        return new Workload(tables, queries);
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
        Stream<E> entities =
                StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false);
        if (table.getTableName().equals("partsupp")) {
            // Below scale 0.03 the generator gives some parts the same supplier twice.
            Set<List<Object>> keys = new HashSet<>();
            entities = entities.filter(row -> keys.add(
                    List.of(value(table.getColumn("ps_partkey"), row), value(table.getColumn("ps_suppkey"), row))));
        }
        return entities.map(row ->
                table.getColumns().stream().map(column -> value(column, row)).toList());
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
