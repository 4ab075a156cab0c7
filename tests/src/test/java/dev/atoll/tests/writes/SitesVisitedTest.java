package dev.atoll.tests.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Relay;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Statements that need few sites go on working while the others cannot be reached. */
final class SitesVisitedTest {
    @Test
    void aRowIsFoundByItsClaimAndUpdatedWhereItIs() throws Exception {
        List<Database> databases = new ArrayList<>(Cluster.databases(Topology.POSTGRESQL));
        try (Relay relay = new Relay(databases.get(2).address())) {
            databases.set(2, databases.get(2).via(relay.address()));
            try (Cluster cluster = Cluster.start(databases)) {
                cluster.execute(
                        "CREATE TABLE member (id INT PRIMARY KEY, region INT, email VARCHAR(9) UNIQUE, name VARCHAR(9))",
                        "DISTRIBUTE TABLE member BY ROWS (WHERE (region = 1) AT home, WHERE (region = 2) AT b, OTHERWISE AT c)",
                        "INSERT INTO member SELECT n, 2, 'm' || n, 'old' FROM generate_series(1, 30) n");
                cluster.execute("INSERT INTO member SELECT n, 3, 'm' || n, 'far' FROM generate_series(101, 300) n");
                relay.cut();
                try {
                    String update = "UPDATE member SET id = ?, region = ?, email = ?, name = ? WHERE id = ?";
                    try (PreparedStatement statement = cluster.atoll().prepareStatement(update)) {
                        for (int id = 1; id <= 30; id++) {
                            statement.setInt(1, id);
                            statement.setInt(2, 2);
                            statement.setString(3, "m" + id);
                            statement.setString(4, "new");
                            statement.setInt(5, id);
                            assertThat(statement.executeUpdate()).isOne();
                        }
                    }
                    List<Integer> answered = new ArrayList<>();
                    for (int id = 1; id <= 30; id++) {
                        try {
                            assertThat(cluster.rows("SELECT id, name FROM member WHERE email = ?", "m" + id))
                                    .containsExactly(id + "|new");
                            assertThat(cluster.rows("SELECT COUNT(*), MAX(name) FROM member WHERE email = ?", "m" + id))
                                    .containsExactly("1|new");
                            answered.add(id);
                        } catch (SQLException claimIsAtTheLostSite) {
                            assertThat(claimIsAtTheLostSite.getSQLState()).matches("(08|57).*");
                        }
                    }
                    assertThat(answered).hasSizeGreaterThan(10);
                    String two = "SELECT SUM(id) FROM member WHERE email IN (?, ?)";
                    for (String query : List.of(two, two + " GROUP BY name")) {
                        assertThat(cluster.rows(query, "m" + answered.get(0), "m" + answered.get(1)))
                                .containsExactly(String.valueOf(answered.get(0) + answered.get(1)));
                    }
                } finally {
                    relay.restore();
                }
            }
        }
    }

    @Test
    void keysAreGeneratedWithoutHome() throws Exception {
        List<Database> databases = new ArrayList<>(Cluster.databases(Topology.POSTGRESQL));
        try (Relay relay = new Relay(databases.get(0).address())) {
            databases.set(0, databases.get(0).via(relay.address()));
            try (Cluster cluster = Cluster.start(databases);
                    Connection throughB = cluster.connectThrough("b")) {
                cluster.execute(
                        "CREATE TABLE note (id SERIAL PRIMARY KEY, n INT CHECK (n > 0), twice INT GENERATED ALWAYS AS (2 * n) STORED)",
                        "DISTRIBUTE TABLE note BY HASH (id) (AT b, AT c)",
                        "INSERT INTO note (n) VALUES (1)");
                Jdbc.rows(throughB, "SELECT COUNT(*) FROM note");
                relay.cut();
                try {
                    Jdbc.execute(
                            throughB,
                            "INSERT INTO note (n) VALUES " + String.join(", ", Collections.nCopies(100, "(2)")));
                } finally {
                    relay.restore();
                }
                Jdbc.execute(
                        throughB, "INSERT INTO note (n) VALUES " + String.join(", ", Collections.nCopies(100, "(3)")));
                assertThat(Jdbc.rows(throughB, "SELECT COUNT(DISTINCT id), SUM(twice) FROM note"))
                        .containsExactly("201|1002");
            }
        }
    }

    @Test
    void sequencesGoOnWithoutHome() throws Exception {
        List<Database> databases = new ArrayList<>(Cluster.databases(Topology.POSTGRESQL));
        try (Relay relay = new Relay(databases.get(0).address())) {
            databases.set(0, databases.get(0).via(relay.address()));
            try (Cluster cluster = Cluster.start(databases);
                    Connection throughB = cluster.connectThrough("b")) {
                String insert = "INSERT INTO note VALUES (nextval('nr')), (nextval('nr'))";
                cluster.execute(
                        "CREATE SEQUENCE nr INCREMENT BY 50",
                        "CREATE SEQUENCE unused",
                        "SELECT setval('unused', 5000000, false)",
                        "CREATE TABLE note (id BIGINT DEFAULT nextval('nr'))",
                        "DISTRIBUTE TABLE note BY HASH (id) (AT b, AT c)",
                        insert);
                assertThat(Jdbc.rows(throughB, "SELECT id FROM note ORDER BY id"))
                        .containsExactly("1", "51");
                relay.cut();
                List<String> given;
                try {
                    Jdbc.execute(throughB, insert, "INSERT INTO note DEFAULT VALUES");
                    assertThat(Jdbc.rows(throughB, "SELECT nextval('unused') >= 5000000"))
                            .containsExactly("t");
                    given = Jdbc.rows(throughB, "SELECT nextval('nr')");
                    assertThat(Jdbc.rows(throughB, "SELECT currval('nr')")).isEqualTo(given);
                    Jdbc.execute(throughB, "INSERT INTO note VALUES (" + given.get(0) + ")");
                } finally {
                    relay.restore();
                }
                Jdbc.execute(throughB, insert);
                assertThat(Jdbc.rows(throughB, "SELECT COUNT(DISTINCT id), MAX(id % 50), MIN(id % 50) FROM note"))
                        .containsExactly("8|1|1");
                assertThat(Long.parseLong(
                                Jdbc.rows(throughB, "SELECT MAX(id) FROM note").get(0)))
                        .isGreaterThan(Long.parseLong(given.get(0)));
            }
        }
    }

    @Test
    void rowsAreCheckedAndKeyedWithoutPassingHome() throws Exception {
        List<Database> databases = new ArrayList<>(Cluster.databases(Topology.POSTGRESQL));
        try (Relay relay = new Relay(databases.get(0).address())) {
            databases.set(0, databases.get(0).via(relay.address()));
            try (Cluster cluster = Cluster.start(databases)) {
                cluster.execute(
                        "CREATE TABLE page (id INT PRIMARY KEY, nr INT, body TEXT)",
                        "DISTRIBUTE TABLE page BY HASH (id) (AT b, AT c)",
                        "INSERT INTO page SELECT n, n, repeat('x', 5000) FROM generate_series(1, 1000) n");
                long before = relay.bytes();
                cluster.execute("ALTER TABLE page ADD CHECK (nr > 0), ALTER nr SET NOT NULL, ADD UNIQUE (nr)");
                assertThat(relay.bytes() - before).isLessThan(1_000_000);
            }
        }
    }
}
