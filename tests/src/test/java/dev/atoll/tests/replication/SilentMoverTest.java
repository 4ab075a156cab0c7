package dev.atoll.tests.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import dev.atoll.tests.Vantage;
import java.sql.Connection;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** An instance whose machine or network has gone closes none of its connections. */
class SilentMoverTest {
    @Test
    void itsMoveIsUndoneByAnother() throws Exception {
        try (Cluster cluster = Cluster.start(Topology.POSTGRESQL);
                Vantage mover =
                        new Vantage(cluster, "atoll.siteTimeoutMillis", "1000", "atoll.lockTimeoutMillis", "180000");
                Connection reader = cluster.connect()) {
            cluster.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "DISTRIBUTE TABLE t AT b");
            // An open transaction keeps the move from ending.
            reader.setAutoCommit(false);
            Jdbc.rows(reader, "SELECT id FROM t");
            Future<Boolean> move = Await.begin(mover.atoll(), "DISTRIBUTE TABLE t AT c");
            Await.until(
                    "the move has begun",
                    () -> move.isDone() || !cluster.rows("SHOW MOVES").isEmpty());
            cluster.siteNames().forEach(site -> mover.link(site).stall());
            reader.commit();

            Future<Boolean> next = Await.begin(cluster.atoll(), "DISTRIBUTE TABLE t AT home");
            Await.until("the next change has run", next::isDone);
            next.get();
            cluster.execute("INSERT INTO t VALUES (2)");
            assertThat(cluster.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
        }
    }
}
