package dev.atoll.tests.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** MySQL cannot check a foreign key that is newer than the snapshot, such as that by which a move prevents truncation. */
class OldSnapshotTest {
    @Test
    void theTransactionIsToldToRunAgain() throws Exception {
        try (Cluster cluster = Cluster.start(Topology.MYSQL);
                Connection open = cluster.connect()) {
            cluster.execute(
                    "CREATE TABLE other (id INT PRIMARY KEY)",
                    "CREATE TABLE t (id INT PRIMARY KEY)",
                    "INSERT INTO t VALUES (1), (2)",
                    "DISTRIBUTE TABLE t AT home");
            String copy = cluster.site("home")
                    .rows("SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()"
                            + " AND table_name LIKE 'atoll_t_f1%' AND table_type = 'BASE TABLE'")
                    .get(0);
            open.setAutoCommit(false);
            Jdbc.rows(open, "SELECT * FROM other");
            cluster.site("home").execute("CREATE TABLE guard (id INT, FOREIGN KEY (id) REFERENCES " + copy + " (id))");

            assertThatThrownBy(() -> Jdbc.execute(open, "DELETE FROM t WHERE id = 1"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).isEqualTo("40001"));
            open.rollback();
            Jdbc.execute(open, "DELETE FROM t WHERE id = 1");
            open.commit();
            assertThat(cluster.rows("SELECT id FROM t")).containsExactly("2");
        }
    }
}
