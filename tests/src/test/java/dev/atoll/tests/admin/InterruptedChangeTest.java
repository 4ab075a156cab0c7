package dev.atoll.tests.admin;

import static dev.atoll.tests.admin.Clusters.HASH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Outcome;
import dev.atoll.tests.Relay;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * An instance loses all its connections part of the way through a change, as if it had been killed. Another then finds
 * the table wholly as before or wholly as after. The property atoll.test.interruptions sets how many points are tried.
 */
class InterruptedChangeTest {
    @RegisterExtension
    static final Clusters CLUSTERS = new Clusters();

    private static final int POINTS = Integer.getInteger("atoll.test.interruptions", 2);

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anotherInstanceFinishesOrUndoesIt(Topology topology) throws Exception {
        Cluster cluster = CLUSTERS.get(topology).cluster();
        for (String change : List.of(
                "DISTRIBUTE TABLE t " + HASH,
                "DISTRIBUTE TABLE t AT b COPIES (c)",
                "ALTER TABLE t ADD COLUMN twice INT GENERATED ALWAYS AS (id * 2) STORED")) {
            long trips = 0;
            for (int point = 0; point <= POINTS; point++) {
                cluster.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
                if (!change.endsWith(HASH)) {
                    cluster.execute("DISTRIBUTE TABLE t BY HASH (id) (AT home, AT b)");
                }
                // The first run goes to its end, and so tells how many round trips there are to choose from.
                long cut = point == 0 ? Long.MAX_VALUE : trips * (2L * point + 1) / (2L * POINTS + 2);
                long made = runUntil(cluster, change, cut);
                trips = point == 0 ? made : trips;

                cluster.execute("INSERT INTO t (id) VALUES (4)");
                assertThat(cluster.rows("SELECT * FROM t ORDER BY id"))
                        .as("%s, cut after %d of %d round trips", change, cut, trips)
                        .isIn(List.of("1", "2", "3", "4"), List.of("1|2", "2|4", "3|6", "4|8"));
                cluster.assertCopiesAgree();
                cluster.execute("UNDISTRIBUTE TABLE t");
                assertThat(cluster.site("home").rows("SELECT SUM(id) FROM t")).containsExactly("10");
                cluster.execute("DROP TABLE t");
                assertThat(Clusters.physicalTables(cluster)).isEmpty();
            }
        }
    }

    /** Returns the round trips that the change made. */
    private static long runUntil(Cluster cluster, String change, long cut) throws Exception {
        try (Relay relay = new Relay(cluster.site("home").address())) {
            Properties properties = cluster.propertiesVia(relay.address());
            try (Connection doomed = DriverManager.getConnection(
                    cluster.site("home").via(relay.address()).atollUrl(), properties)) {
                long start = relay.roundTrips();
                CompletableFuture<Outcome> outcome = CompletableFuture.supplyAsync(() -> Outcome.of(doomed, change));
                while (!outcome.isDone() && relay.roundTrips() - start < cut) {
                    java.util.concurrent.locks.LockSupport.parkNanos(50_000);
                }
                relay.cut();
                assertThat(outcome.get().error() == null || cut < Long.MAX_VALUE)
                        .isTrue();
                return relay.roundTrips() - start;
            }
        }
    }
}
