package dev.atoll.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Plays demo.sql: prints its comments and statements, runs the statements, and prints their rows. */
@Command(
        name = "demo",
        description = "Distribute a small shop over three in-memory H2 sites, query it and write to it.")
final class Demo implements Callable<Integer> {
    private static final String URL = "jdbc:atoll:h2:mem:hq;DB_CLOSE_DELAY=-1";

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, SQLException {
        PrintWriter out = spec.commandLine().getOut();
        Properties properties = new Properties();
        properties.putAll(Map.of("user", "sa", "password", "", "atoll.admin", "true"));
        out.println("Connecting to " + URL);
        try (Connection connection = DriverManager.getConnection(URL, properties);
                Statement statement = connection.createStatement()) {
            StringBuilder sql = new StringBuilder();
            for (String line : script().lines().toList()) {
                out.println(line);
                if (!line.startsWith("--")) {
                    sql.append(line).append('\n');
                    if (line.endsWith(";")) {
                        run(statement, sql.substring(0, sql.length() - 2).strip(), out);
                        sql.setLength(0);
                    }
                }
            }
        }
        return 0;
    }

    private static void run(Statement statement, String sql, PrintWriter out) throws SQLException {
        if (statement.execute(sql)) {
            try (ResultSet result = statement.getResultSet()) {
                out.println();
                TextTable.print(result, out);
            }
        }
    }

    private static String script() throws IOException {
        try (InputStream in = Objects.requireNonNull(Demo.class.getResourceAsStream("demo.sql"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
