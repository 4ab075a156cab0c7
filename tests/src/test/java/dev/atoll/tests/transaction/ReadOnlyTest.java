package dev.atoll.tests.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import dev.atoll.transaction.Coordinator;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writes on a read-only connection end as they do on one database. */
class ReadOnlyTest {
    private static final List<String> WRITES = List.of(
            "UPDATE item SET amount = 1 WHERE id = 1",
            "UPDATE item SET amount = 2 WHERE id = 11",
            "DELETE FROM item WHERE id = 22",
            "UPDATE item SET amount = amount + 1 WHERE amount < 0",
            "UPDATE item SET id = id + 1 WHERE id = 9",
            "UPDATE note SET id = id + 1");

    private interface Mode {
        void set(Connection connection) throws SQLException;
    }

    static List<Topology> topologies() {
        return Topology.selectedOr(Topology.MIXED_MYSQL, Topology.MIXED_POSTGRESQL);
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void writesFailWithTheDialectsError(Topology topology) throws SQLException {
        try (Cluster cluster = Cluster.start(topology)) {
            String[] schema = {
                "CREATE TABLE item (id INT PRIMARY KEY, amount INT)",
                "CREATE TABLE note (id INT)",
                "INSERT INTO item VALUES (1, 0), (11, 0), (21, 0)"
            };
            cluster.execute(schema);
            cluster.execute(
                    "DISTRIBUTE TABLE item BY ROWS (WHERE (id < 10) AT home, WHERE (id < 20) AT b, OTHERWISE AT c)");
            assumeThat(cluster.dialect()).as("H2 has no read-only transactions").isNotEqualTo(Dbms.H2);
            cluster.oracle().execute(schema);
            String session = cluster.dialect() == Dbms.MYSQL ? "SET SESSION" : "SET SESSION CHARACTERISTICS AS";
            List<Mode> modes = List.of(
                    connection -> Jdbc.execute(connection, "START TRANSACTION READ ONLY"),
                    connection -> Jdbc.execute(connection, session + " TRANSACTION READ ONLY"),
                    connection -> connection.setReadOnly(true),
                    connection -> {
                        connection.setReadOnly(true);
                        connection.setAutoCommit(false);
                    });
            for (int i = 0; i < modes.size(); i++) {
                assertThat(outcomes(cluster::connect, modes.get(i)))
                        .as("mode %d", i)
                        .isEqualTo(outcomes(cluster.oracle()::connect, modes.get(i)));
            }
            assertThat(cluster.rows("SELECT * FROM item ORDER BY id"))
                    .isEqualTo(cluster.oracle().rows("SELECT * FROM item ORDER BY id"));
            cluster.execute(WRITES.toArray(String[]::new));
        }
    }

    private static List<String> outcomes(Coordinator.Work<Connection> source, Mode mode) throws SQLException {
        List<String> outcomes = new ArrayList<>();
        for (String write : WRITES) {
            try (Connection connection = source.run();
                    Statement statement = connection.createStatement()) {
                mode.set(connection);
                assertThat(Jdbc.rows(connection, "SELECT COUNT(*) FROM item")).containsExactly("3");
                try {
                    outcomes.add("changed " + statement.executeUpdate(write));
                } catch (SQLException e) {
                    outcomes.add(e.getSQLState() + " " + e.getErrorCode());
                }
            }
        }
        return outcomes;
    }
}
