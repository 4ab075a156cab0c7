package dev.atoll.tests.writes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under MySQL's {@code REPEATABLE READ} a write reads the latest rows of its sources, and locks them. */
final class LockedSourcesTest {
    private static final String[] SCHEMA = {
        "CREATE TABLE price (id INT PRIMARY KEY, code INT UNIQUE, v INT)",
        "CREATE TABLE total (id INT PRIMARY KEY, v INT)",
        "CREATE TABLE plain (id INT PRIMARY KEY, v INT)",
        "INSERT INTO price VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3), (4, 4, 4), (5, 5, 5), (6, 6, 6)",
        "INSERT INTO total VALUES (1, 0), (2, 0), (3, 0), (4, 0), (7, 0)",
        "INSERT INTO plain VALUES (1, 1), (2, 2)"
    };

    /** Each gives other rows from a snapshot, in which every {@code v} is smaller by 100. */
    private static final List<String> WRITES = List.of(
            "INSERT INTO total SELECT id + 10, v FROM price",
            "INSERT INTO total SELECT 10, v FROM price WHERE code = 2",
            "INSERT INTO total SELECT id % 2 + 10, SUM(v) FROM price GROUP BY id % 2 + 10",
            "INSERT INTO total SELECT code + 10, COUNT(*) + MAX(v) FROM price GROUP BY code",
            "INSERT INTO total SELECT id + 10, s FROM (SELECT id, SUM(v) s FROM price GROUP BY id) d",
            "INSERT INTO total SELECT DISTINCT v, v FROM price",
            "INSERT INTO total SELECT id + 10, v FROM price ORDER BY v DESC LIMIT 2",
            "INSERT INTO total SELECT id + 10, v FROM price UNION SELECT id + 20, v FROM plain",
            "INSERT INTO total SELECT a.id + 10, b.v FROM price a LEFT JOIN price b ON b.id = a.id AND b.code > 2",
            "INSERT INTO total WITH c AS (SELECT id, v FROM price) SELECT a.id + 10, b.v FROM c a JOIN c b USING (id)",
            "INSERT INTO total VALUES (10, (SELECT MAX(v) FROM price))",
            "INSERT INTO total VALUES (1, 0) ON DUPLICATE KEY UPDATE v = (SELECT MIN(v) FROM price)",
            "REPLACE INTO total SELECT id, v FROM plain",
            "UPDATE total SET v = (SELECT v FROM price WHERE price.id = total.id)",
            "UPDATE price JOIN total USING (id) SET total.v = price.v",
            "UPDATE total LEFT JOIN price ON price.code = total.id SET total.v = price.v",
            "UPDATE total JOIN (SELECT SUM(v) s FROM price) d SET v = s",
            "DELETE FROM total WHERE id + 100 IN (SELECT v FROM price)",
            "DELETE FROM total WHERE NOT EXISTS (SELECT 1 FROM price WHERE price.id = total.id AND v > 102) LIMIT 3",
            "DELETE total FROM total JOIN price USING (id) WHERE price.v > 102");

    static List<Topology> topologies() {
        return Topology.selected().stream()
                .filter(topology -> topology == Topology.MYSQL || topology == Topology.MIXED_MYSQL)
                .toList();
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("topologies")
    void writesMeetTheLatestRows(Topology topology) throws SQLException {
        try (Cluster cluster = Cluster.start(topology)) {
            cluster.execute(SCHEMA);
            cluster.oracle().execute(SCHEMA);
            cluster.execute(
                    "DISTRIBUTE TABLE price BY HASH (id) (AT home, AT b, AT c)",
                    "DISTRIBUTE TABLE total BY HASH (id) (AT c, AT b, AT home)");
            try (Connection atoll = cluster.connect();
                    Connection other = cluster.connect();
                    Connection plain = cluster.oracle().connect();
                    Connection plainOther = cluster.oracle().connect()) {
                assertThat(outcomes(atoll, other)).containsExactlyElementsOf(outcomes(plain, plainOther));

                Jdbc.execute(atoll, "BEGIN", "INSERT INTO total SELECT id + 10, v FROM price");
                for (int id = 1; id <= 6; id++) {
                    String lock = "SELECT v FROM price WHERE id = " + id + " FOR UPDATE NOWAIT";
                    assertThatThrownBy(() -> Jdbc.execute(other, lock)).hasMessageMatching("(?is).*lock.*");
                }
                Jdbc.execute(
                        atoll,
                        "ROLLBACK",
                        "INSERT INTO total SELECT id + 10, (SELECT COUNT(*) FROM information_schema.schemata) FROM price");
            }
        }
    }

    private static List<String> outcomes(Connection writer, Connection other) throws SQLException {
        List<String> outcomes = new ArrayList<>();
        Jdbc.execute(writer, "BEGIN", "SELECT COUNT(*) FROM price, total, plain");
        Jdbc.execute(other, "UPDATE price SET v = v + 100", "UPDATE plain SET v = v + 100");
        for (String write : WRITES) {
            Jdbc.execute(writer, "SAVEPOINT s", write);
            outcomes.add(write + Jdbc.rows(writer, "SELECT * FROM total ORDER BY id FOR UPDATE"));
            Jdbc.execute(writer, "ROLLBACK TO s");
        }
        outcomes.add("The snapshot has " + Jdbc.rows(writer, "SELECT SUM(v) FROM price"));
        Jdbc.execute(writer, "ROLLBACK");
        return outcomes;
    }
}
