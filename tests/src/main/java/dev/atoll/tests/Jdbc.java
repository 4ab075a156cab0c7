package dev.atoll.tests;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Short forms of everyday JDBC calls. */
public final class Jdbc {
    private Jdbc() {}

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Each row as its values' text, joined by {@code |}. The query is prepared if it has parameters. */
    public static List<String> rows(Connection connection, String query, @Nullable Object... parameters)
            throws SQLException {
        try (Statement statement = run(connection, query, parameters);
                ResultSet result = statement.getResultSet()) {
            int width = result.getMetaData().getColumnCount();
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= width; i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    /** The named columns of each row, for statements such as SHOW FRAGMENTS whose other columns may change. */
    public static List<List<String>> columns(Connection connection, String query, String... labels)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (String label : labels) {
                    row.add(result.getString(label));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** Executes a statement, prepared if it has parameters, and leaves it open for its result. */
    static Statement run(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        Statement statement = parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            if (parameters.length == 0) {
                statement.execute(sql);
            } else {
                PreparedStatement prepared = (PreparedStatement) statement;
                for (int i = 0; i < parameters.length; i++) {
                    prepared.setObject(i + 1, parameters[i]);
                }
                prepared.execute();
            }
            return statement;
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }
}
