package dev.atoll.tests;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import net.hydromatic.tpcds.query.Query;
import org.jspecify.annotations.Nullable;

/**
 * A cut of TPC-DS for PostgreSQL's dialect. Sales and returns are hashed on the item; items, customers and addresses on
 * their own keys; the other dimensions are everywhere. The dimensions that do not shrink with the scale are cut short.
 */
public final class Tpcds {
    /** Those whose template the library can fill in, and that find rows in this data. */
    private static final List<Integer> QUERIES = List.of(
            1, 2, 3, 6, 7, 15, 17, 19, 25, 26, 27, 29, 34, 35, 42, 45, 47, 49, 50, 51, 52, 53, 55, 57, 59, 62, 63, 65,
            67, 76, 78, 79, 87, 97, 99);

    /** Enough for every combination of the demographic attributes that queries filter on. */
    private static final int DEMOGRAPHICS = 7_000;

    private static final Map<String, String> FACT_KEYS = Map.of(
            "store_sales", "ss_item_sk, ss_ticket_number",
            "store_returns", "sr_item_sk, sr_ticket_number",
            "catalog_sales", "cs_item_sk, cs_order_number",
            "catalog_returns", "cr_item_sk, cr_order_number",
            "web_sales", "ws_item_sk, ws_order_number",
            "web_returns", "wr_item_sk, wr_order_number");
    private static final Set<Table> LARGE_DIMENSIONS = Set.of(Table.ITEM, Table.CUSTOMER, Table.CUSTOMER_ADDRESS);
    private static final Set<Table> LEFT_OUT =
            Set.of(Table.INVENTORY, Table.TIME_DIM, Table.CATALOG_PAGE, Table.DBGEN_VERSION);

    private Tpcds() {}

    public static Workload workload(double scale) {
        Map<String, String> queries = new LinkedHashMap<>();
        QUERIES.forEach(number -> queries.put("Q" + number, query(number)));
        return new Workload(
                Table.getBaseTables().stream()
                        .filter(table -> !LEFT_OUT.contains(table))
                        .map(table -> relation(table, scale))
                        .toList(),
                queries);
    }

    private static String query(int number) {
        return Query.valueOf(String.format(Locale.ROOT, "Q%02d", number))
                .sql(new Random(0))
                .replaceAll("\\s+", " ")
                .replace("dist(gender, 1, 1)", "M")
                .replace("dist(marital_status, 1, 1)", "S")
                .replace("dist(education, 1, 1)", "College")
                .replaceAll("'distmember\\(fips_county, ?[^,]*, ?3\\)'", "'TN'")
                .replaceAll("'distmember\\(fips_county, ?[^,]*, ?2\\)'", "'Williamson County'")
                .strip();
    }

    private static Workload.Relation relation(Table table, double scale) {
        List<Column> columns = List.of(table.getColumns());
        boolean fact = FACT_KEYS.containsKey(table.getName());
        String key = FACT_KEYS.getOrDefault(table.getName(), columns.get(0).getName());
        return new Workload.Relation(
                table.getName(),
                columns.stream()
                        .map(column -> column.getName() + " " + type(column.getType()))
                        .toList(),
                key,
                columns.stream()
                        .map(Column::getName)
                        .filter(name -> fact && name.endsWith("customer_sk"))
                        .toList(),
                fact || LARGE_DIMENSIONS.contains(table) ? key.replaceAll(",.*", "") : null,
                () -> rows(table, scale).map(row -> values(columns, row)));
    }

    private static Stream<List<String>> rows(Table table, double scale) {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        Stream<List<String>> rows = StreamSupport.stream(
                        Results.constructResults(table, session).spliterator(), false)
                .map(family -> family.get(0));
        if (table == Table.DATE_DIM) {
            int year = table.getColumn("d_year").getPosition();
            return rows.filter(row -> row.get(year).matches("199[7-9]|200[0-4]"));
        }
        return table == Table.CUSTOMER_DEMOGRAPHICS ? rows.limit(DEMOGRAPHICS) : rows;
    }

    private static List<?> values(List<Column> columns, List<String> row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : columns) {
            String text = row.get(values.size());
            values.add(text == null ? null : value(column, text));
        }
        return values;
    }

    private static Object value(Column column, String text) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER ->
                column.getName().endsWith("cdemo_sk")
                        ? 1 + Integer.parseInt(text) % DEMOGRAPHICS
                        : Integer.parseInt(text);
            case DATE -> LocalDate.parse(text);
            case DECIMAL -> new BigDecimal(text);
            case CHAR, VARCHAR, TIME -> text;
        };
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER, INTEGER -> "INT";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ","
                        + type.getScale().orElseThrow() + ")";
            case CHAR, VARCHAR, TIME ->
                type.getBase() + "(" + type.getPrecision().orElseThrow() + ")";
        };
    }
}
