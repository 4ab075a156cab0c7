package dev.atoll.tests.jdbc;

import dev.atoll.tests.Jdbc;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a JDBC program saw, as text. */
final class Transcript {
    interface Call {
        Object run() throws Exception;
    }

    private final List<String> lines = new ArrayList<>();

    List<String> lines() {
        return lines;
    }

    void add(Object... values) {
        lines.add(Arrays.deepToString(values));
    }

    void rows(ResultSet rows) throws SQLException {
        try (rows) {
            lines.addAll(Jdbc.rows(rows));
        }
    }

    /** Only these columns of each row. */
    void rows(ResultSet rows, String... labels) throws SQLException {
        try (rows) {
            while (rows.next()) {
                List<String> row = new ArrayList<>();
                for (String label : labels) {
                    row.add(rows.getString(label));
                }
                lines.add(row.toString());
            }
        }
    }

    void query(Connection connection, String sql, Object... parameters) throws SQLException {
        lines.add(Jdbc.rows(connection, sql, parameters).toString());
    }

    /** The result, or the state and code of the error. */
    void attempt(Call call) throws Exception {
        try {
            add(call.run());
        } catch (SQLException e) {
            add("failed", e.getSQLState(), e.getErrorCode());
        } catch (NumberFormatException e) {
            add("failed", e.getClass());
        }
    }

    /** The result, or only the fact that there was an error. */
    void attemptLoosely(Call call) throws Exception {
        try {
            add(call.run());
        } catch (SQLException e) {
            add("failed");
        }
    }
}
