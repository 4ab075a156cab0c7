package dev.atoll.tests;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * An application on one connection, for {@link Jvm#application}. It runs each line of input as a statement and answers
 * with one line: {@code [1|a, 2|b]} for rows, {@code updated 3}, or {@code error SQLSTATE message}. After the prefix
 * {@code digest } it streams a query's rows and answers with their {@link Jdbc#digest}.
 */
public final class Application {
    private static final String DIGEST = "digest ";

    private Application() {}

    /** The arguments are a URL and properties as {@code name=value}. */
    public static void main(String[] arguments) throws IOException, SQLException {
        Properties properties = new Properties();
        Stream.of(arguments)
                .skip(1)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> properties.setProperty(pair[0], pair[1]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (Connection connection = DriverManager.getConnection(arguments[0], properties)) {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                System.out.println(answer(connection, line).replace('\n', ' '));
            }
        }
    }

    private static String answer(Connection connection, String line) {
        try (Statement statement = connection.createStatement()) {
            if (line.startsWith(DIGEST)) {
                return Jdbc.digest(connection, line.substring(DIGEST.length()));
            }
            return statement.execute(line)
                    ? Jdbc.rows(statement.getResultSet()).toString()
                    : "updated " + statement.getUpdateCount();
        } catch (SQLException e) {
            return "error " + e.getSQLState() + " " + e.getMessage();
        }
    }
}
