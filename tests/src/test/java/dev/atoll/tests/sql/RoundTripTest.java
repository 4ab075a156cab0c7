package dev.atoll.tests.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.UnparsedException;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Outcome;
import dev.atoll.tests.Resources;
import dev.atoll.tests.Servers;
import dev.atoll.tests.Tpch;
import dev.atoll.tests.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A statement that Atoll has parsed, and then printed or renamed, means the same to the real DBMS. */
class RoundTripTest {
    private static final List<String> TABLES = List.of("farm", "crate", "slip", "event", "odd", "words");
    private static final String HEAVY = "SELECT id, kg FROM %scrate WHERE kg > 20";
    private static final String FIXTURE = """
            CREATE TABLE ~farm (name VARCHAR(10) PRIMARY KEY, region VARCHAR(10))
            CREATE TABLE ~crate (id INT PRIMARY KEY, farm VARCHAR(10), kg INT, grade INT)
            CREATE TABLE ~slip (id INT PRIMARY KEY, crate_id INT)
            CREATE TABLE ~event (id INT PRIMARY KEY, happened DATE, stamp TIMESTAMP, doc JSON)
            CREATE TABLE ~odd (<Odd Name> INT, <select> INT)
            CREATE TABLE ~words (start INT, top INT, low INT, high INT, sample INT, format INT, filter INT, next INT, public INT, zone INT)
            INSERT INTO ~farm VALUES ('elm', 'north'), ('fir', 'north'), ('oak', 'south'), ('yew', 'south')
            INSERT INTO ~crate VALUES (1, 'elm', 10, 1), (2, 'elm', 10, NULL), (3, 'elm', 40, 2), (4, 'fir', 25, 2)
            INSERT INTO ~crate VALUES (5, 'fir', 30, NULL), (6, 'oak', 45, 3), (7, 'elm', 10, 1), (8, NULL, 7, 3)
            INSERT INTO ~slip VALUES (1, 2), (2, 3), (3, 3), (4, NULL), (5, 8)
            INSERT INTO ~event VALUES (1, '2024-03-01', '2024-03-04 10:30:00', '{"a": 1, "b": "x", "c": [1, 2]}')
            INSERT INTO ~event VALUES (2, '2023-07-09', '2023-07-09 23:00:00', '{"a": 2}')
            INSERT INTO ~odd VALUES (1, 2)
            INSERT INTO ~words VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
            """;

    @Test
    void statementsKeepTheirMeaning() throws SQLException {
        List<String> lines = Resources.text(
                        System.getProperty("atoll.test.statements", "/dev/atoll/tests/sql/statements.sql"))
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .toList();
        Set<String> validNowhere = new LinkedHashSet<>(lines);
        List<String> faults = new ArrayList<>();
        for (Dbms dbms : available()) {
            try (Database plain = Servers.create(dbms);
                    Database other = Servers.create(dbms);
                    Connection original = withFixture(plain, "");
                    Connection renamed = withFixture(other, "moved_")) {
                DescribedSchema schema = new DescribedSchema(original, Dialect.of(dbms), "moved_");
                for (String table : TABLES) {
                    schema.addTable(table);
                }
                schema.addView("heavy", HEAVY.formatted(""));
                RoundTrip trip = new RoundTrip(original, renamed, Dialect.of(dbms), schema);
                for (String line : lines) {
                    String sql = line.replaceFirst("^!", "").replace("<NL>", "\n");
                    Outcome expected = trip.expected(sql);
                    if (expected.error() == null) {
                        validNowhere.remove(line);
                        faults(trip, sql, expected, line.startsWith("!"))
                                .forEach(fault -> faults.add("\n" + dbms + ": " + line + "\n  " + fault));
                    }
                }
            }
        }
        if (available().size() == Dbms.values().length) {
            validNowhere.forEach(line -> faults.add("\nValid nowhere: " + line));
        }
        assertThat(String.join("", faults)).isEmpty();
    }

    @Test
    void tpchKeepsItsMeaning() throws SQLException {
        for (Dbms dbms : available()) {
            assertKeepsMeaning(Tpch.standard(0.001), dbms);
        }
    }

    private static void assertKeepsMeaning(Workload workload, Dbms dbms) throws SQLException {
        try (Database database = Servers.create(dbms);
                Connection connection = database.connect()) {
            workload.load(database);
            DescribedSchema schema = new DescribedSchema(connection, Dialect.of(dbms), "");
            for (Workload.Relation table : workload.tables()) {
                schema.addTable(table.name());
            }
            connection.setAutoCommit(false);
            RoundTrip trip = new RoundTrip(connection, connection, Dialect.of(dbms), schema);
            for (String query : workload.queries().values()) {
                Outcome expected = trip.expected(query);
                assertThat((Throwable) expected.error()).as(query).isNull();
                assertThat(trip.printingFaults(query, expected)).as(query).isEmpty();
            }
        }
    }

    private static List<Dbms> available() {
        return Stream.of(Dbms.values()).filter(Servers::has).toList();
    }

    private static List<String> faults(RoundTrip trip, String sql, Outcome expected, boolean refused)
            throws SQLException {
        try {
            List<String> faults = new ArrayList<>(trip.printingFaults(sql, expected));
            faults.addAll(trip.templateFaults(sql, expected, true));
            return refused ? List.of("parsed after all") : faults;
        } catch (UnparsedException e) {
            return refused ? trip.templateFaults(sql, expected, false) : List.of(e.getMessage());
        }
    }

    private static Connection withFixture(Database database, String prefix) throws SQLException {
        Dialect dialect = Dialect.of(database.dbms());
        Connection connection = database.connect();
        for (String line : FIXTURE.lines().toList()) {
            String sql = Pattern.compile("<(.*?)>").matcher(line).replaceAll(name -> dialect.quote(name.group(1)));
            Jdbc.execute(connection, sql.replace("~", prefix));
        }
        Jdbc.execute(connection, "CREATE VIEW " + prefix + "heavy (crate, weight) AS " + HEAVY.formatted(prefix));
        connection.setAutoCommit(false);
        return connection;
    }
}
