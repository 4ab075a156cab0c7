package dev.atoll.tests;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.opentest4j.AssertionFailedError;

/** Compares the copies of fragments without Atoll's help, apart from asking where they are. */
final class Copies {
    private Copies() {}

    static void assertAgree(Cluster cluster, Connection atoll) throws SQLException {
        Map<String, List<List<String>>> fragments =
                Jdbc.columns(atoll, "SHOW FRAGMENTS", "table_name", "fragment", "state", "site", "physical_table")
                        .stream()
                        .filter(copy -> copy.get(2).equals("current"))
                        .collect(Collectors.groupingBy(copy -> copy.get(0) + "." + copy.get(1)));
        Map<String, Connection> connections = new HashMap<>();
        try {
            for (var fragment : fragments.entrySet()) {
                if (fragment.getValue().size() < 2) {
                    continue;
                }
                Map<String, List<String>> contents = new LinkedHashMap<>();
                for (List<String> copy : fragment.getValue()) {
                    String site = copy.get(3);
                    Connection connection = connections.get(site);
                    if (connection == null) {
                        connection = cluster.site(site).connect();
                        connections.put(site, connection);
                    }
                    contents.put(site, read(connection, copy.get(4)));
                }
                if (Set.copyOf(contents.values()).size() > 1) {
                    throw new AssertionFailedError("The copies of " + fragment.getKey() + " differ: " + contents);
                }
            }
        } finally {
            for (Connection connection : connections.values()) {
                connection.close();
            }
        }
    }

    private static List<String> read(Connection connection, String table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            ResultSetMetaData columns = result.getMetaData();
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new TreeMap<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    String name = columns.getColumnLabel(i).toLowerCase(Locale.ROOT);
                    if (!name.startsWith("atoll_")) {
                        row.put(name, neutral(result, i));
                    }
                }
                rows.add(row.toString());
            }
            Collections.sort(rows);
            return rows;
        }
    }

    /** A value as text that is the same whichever DBMS stores it. */
    private static String neutral(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString();
        } else if (value instanceof byte[] bytes) {
            // H2 gives its JSON as bytes.
            boolean json = result.getMetaData().getColumnTypeName(column).equals("JSON");
            return json ? result.getString(column) : HexFormat.of().formatHex(bytes);
        }
        ResultSetMetaData columns = result.getMetaData();
        if (columns.getColumnType(column) == Types.TIMESTAMP_WITH_TIMEZONE
                || columns.getColumnTypeName(column).equals("timestamptz")) {
            return LocalDateTime.ofInstant(
                            result.getObject(column, OffsetDateTime.class).toInstant(), ZoneOffset.UTC)
                    .toString();
        }
        return switch (columns.getColumnType(column)) {
            case Types.DATE -> result.getObject(column, LocalDate.class).toString();
            case Types.TIMESTAMP ->
                result.getObject(column, LocalDateTime.class).toString();
            case Types.TIME -> result.getObject(column, LocalTime.class).toString();
            case Types.CHAR -> result.getString(column).stripTrailing();
            case Types.BLOB -> HexFormat.of().formatHex(result.getBytes(column));
            default -> value instanceof Number ? value.toString() : result.getString(column);
        };
    }
}
