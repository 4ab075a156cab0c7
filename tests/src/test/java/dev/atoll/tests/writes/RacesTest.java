package dev.atoll.tests.writes;

import static dev.atoll.tests.writes.SharedClusters.COPIED;
import static dev.atoll.tests.writes.SharedClusters.HASHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Jvm;
import dev.atoll.tests.Outcome;
import dev.atoll.tests.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two processes want the same key, or the same parent, at the same moment. */
final class RacesTest {
    private static final int ROUNDS = Integer.getInteger("atoll.test.writes.rounds", 12);
    private static final String DONE = "updated 1";

    static List<Topology> topologies() {
        // Two processes cannot share an H2 database in memory.
        return Topology.selectedOr(Topology.MYSQL, Topology.POSTGRESQL).stream()
                .filter(topology -> !topology.sites().contains(Dbms.H2))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void keysHoldAndNoUpdateIsLost(Topology topology) throws Exception {
        try (Cluster cluster = Cluster.start(topology)) {
            boolean mySql = topology.dialect() == Dbms.MYSQL;
            cluster.execute(
                    "CREATE TABLE owner (id INT PRIMARY KEY, zone INT, code INT UNIQUE, n INT)",
                    "CREATE TABLE pet (id " + (mySql ? "INT AUTO_INCREMENT" : "SERIAL") + " PRIMARY KEY, owner INT,"
                            + " FOREIGN KEY (owner) REFERENCES owner (id))",
                    "DISTRIBUTE TABLE owner BY HASH (zone) " + COPIED,
                    "DISTRIBUTE TABLE pet BY HASH (id) " + HASHED);
            String upsert = "INSERT INTO owner VALUES (%d, %d, NULL, 1) "
                    + (mySql ? "ON DUPLICATE KEY UPDATE" : "ON CONFLICT (id) DO UPDATE SET") + " n = owner.n + 1";
            try (Jvm left = Jvm.application(cluster, "b");
                    Jvm right = Jvm.application(cluster, "c")) {
                for (int round = 1; round <= ROUNDS; round++) {
                    String insert = "INSERT INTO owner VALUES (%d, %d, " + round + ", 0)";
                    assertThat(race(
                                    left,
                                    insert.formatted(1000 + round, round),
                                    right,
                                    insert.formatted(2000 + round, round + 1)))
                            .satisfiesExactlyInAnyOrder(RacesTest::succeeded, RacesTest::violated);

                    assertThat(race(left, upsert.formatted(round, round), right, upsert.formatted(round, round + 1)))
                            .allMatch(answer -> answer.startsWith("updated"));
                    String where = " WHERE id = " + round;
                    assertThat(race(
                                    left,
                                    "UPDATE owner SET zone = zone + 7" + where,
                                    right,
                                    "UPDATE owner SET n = n + 1" + where))
                            .containsOnly(DONE);
                    assertThat(cluster.rows("SELECT n FROM owner" + where)).containsExactly("3");

                    String adopt = "INSERT INTO pet (owner) VALUES (" + round + ")";
                    assertThat(race(left, adopt, right, "UPDATE owner SET zone = zone + 5" + where))
                            .containsOnly(DONE);
                    assertThat(race(left, adopt, right, adopt)).containsOnly(DONE);
                    cluster.execute("DELETE FROM pet WHERE owner = " + round);
                    assertThat(race(left, "DELETE FROM owner" + where, right, adopt))
                            .satisfiesExactlyInAnyOrder(RacesTest::succeeded, RacesTest::violated);
                }
            }
            assertThat(cluster.rows("SELECT id FROM pet WHERE owner NOT IN (SELECT id FROM owner)"))
                    .isEmpty();
            cluster.assertCopiesAgree();
        }
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void aSnapshotDoesNotHideANewChildFromTheDeleteOfItsParent(Topology topology) throws SQLException {
        try (Cluster cluster = Cluster.start(topology);
                Connection deleter = cluster.connect()) {
            cluster.execute(
                    "CREATE TABLE nest (id INT PRIMARY KEY)",
                    "CREATE TABLE egg (id INT PRIMARY KEY, nest INT, FOREIGN KEY (nest) REFERENCES nest (id))",
                    "DISTRIBUTE TABLE nest AT b",
                    "DISTRIBUTE TABLE egg AT c",
                    "INSERT INTO nest VALUES (1), (2)",
                    "INSERT INTO egg VALUES (2, 2)");
            deleter.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            deleter.setAutoCommit(false);
            Jdbc.execute(deleter, "SELECT * FROM egg, nest");
            if (topology.dialect() != Dbms.MYSQL) {
                // The transaction's own deletes hide nothing. MySQL would lock the gap that the new child goes into.
                Jdbc.execute(deleter, "DELETE FROM egg WHERE id = 2", "DELETE FROM nest WHERE id = 2");
            }
            cluster.execute("INSERT INTO egg VALUES (1, 1)");
            SQLException refusal =
                    Outcome.of(deleter, "DELETE FROM nest WHERE id = 1").error();
            assertThat((Throwable) refusal).isNotNull();
            assertThat(Objects.requireNonNull(refusal).getSQLState()).matches("23...|40001");
            deleter.rollback();
        }
    }

    private static List<String> race(Jvm left, String first, Jvm right, String second) throws Exception {
        CompletableFuture<String> other = CompletableFuture.supplyAsync(() -> {
            try {
                return left.ask(first);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        String answer = right.ask(second);
        return List.of(other.get(), answer);
    }

    private static void succeeded(String answer) {
        assertThat(answer).isEqualTo(DONE);
    }

    private static void violated(String answer) {
        assertThat(answer).startsWith("error 23");
    }
}
