package dev.atoll.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/**
 * One table over PostgreSQL, MySQL and H2, written in one transaction and queried in PostgreSQL's SQL. It uses the
 * throw-away servers that {@code examples/run mixed} starts.
 */
public final class MixedSites {
    private MixedSites() {}

    public static void main(String[] arguments) throws SQLException {
        String postgresql = "postgresql://" + System.getenv("ATOLL_TEST_POSTGRESQL") + "/";
        String mysql = "mysql://" + System.getenv("ATOLL_TEST_MYSQL") + "/";
        String name = "weather_" + ProcessHandle.current().pid();
        try (Connection postgres = DriverManager.getConnection("jdbc:" + postgresql, "postgres", "");
                Connection root = DriverManager.getConnection("jdbc:" + mysql, "root", "");
                Statement first = postgres.createStatement();
                Statement second = root.createStatement()) {
            first.execute("CREATE DATABASE " + name);
            second.execute("CREATE DATABASE " + name);
            try {
                measure(postgresql + name, mysql + name);
            } finally {
                first.execute("DROP DATABASE " + name);
                second.execute("DROP DATABASE " + name);
            }
        }
    }

    private static void measure(String postgresql, String mysql) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", "postgres");
        properties.setProperty("atoll.site.coast.user", "root");
        properties.setProperty("atoll.admin", "true");

        try (Connection weather = DriverManager.getConnection("jdbc:atoll:" + postgresql, properties);
                Statement sql = weather.createStatement()) {
            sql.execute("CREATE SITE coast URL 'jdbc:" + mysql + "'");
            sql.execute("CREATE SITE hills URL 'jdbc:h2:mem:hills'");
            sql.execute(
                    "CREATE TABLE reading (station INT, hour INT, celsius NUMERIC(3, 1), PRIMARY KEY (station, hour))");
            sql.execute("DISTRIBUTE TABLE reading BY ROWS"
                    + " (WHERE (station = 1) AT home, WHERE (station = 2) AT coast, OTHERWISE AT hills)");
            sql.execute("INSERT INTO reading SELECT s, h, 20 - 3 * s + h / 2.0"
                    + " FROM generate_series(1, 3) s, generate_series(1, 2) h");

            try (ResultSet sites = sql.executeQuery("SHOW SITES")) {
                while (sites.next()) {
                    System.out.println("Site " + sites.getString("site") + " runs " + sites.getString("dbms"));
                }
            }
            try (ResultSet hours = sql.executeQuery(
                    "SELECT hour, string_agg(celsius::text, ' ' ORDER BY station) FROM reading GROUP BY hour ORDER BY hour")) {
                while (hours.next()) {
                    System.out.println("Hour " + hours.getInt(1) + ": " + hours.getString(2));
                }
            }
        }
    }
}
