package dev.atoll.cli;

import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints a result set in aligned columns. */
final class TextTable {
    private TextTable() {}

    static void print(ResultSet result, PrintWriter out) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<String> labels = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            labels.add(columns.getColumnLabel(i).toLowerCase(Locale.ROOT));
        }
        int[] widths = labels.stream().mapToInt(String::length).toArray();
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 0; i < widths.length; i++) {
                row.add(Objects.requireNonNullElse(result.getString(i + 1), "NULL"));
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
            rows.add(row);
        }
        out.println(line(labels, widths));
        out.println(line(
                labels.stream().map(label -> "-".repeat(label.length())).toList(), widths));
        rows.forEach(row -> out.println(line(row, widths)));
    }

    private static String line(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(
                        i -> cells.get(i) + " ".repeat(widths[i] - cells.get(i).length()))
                .collect(Collectors.joining("  ", "    ", ""))
                .stripTrailing();
    }
}
