package dev.atoll.tests.admin;

import static dev.atoll.tests.admin.Clusters.HASH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Topology;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Atoll could not uphold is refused by name, and the table stays plain. */
class RefusalTest {
    @RegisterExtension
    static final Clusters CLUSTERS = new Clusters();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MIXED_H2         | CREATE UNIQUE NULLS NOT DISTINCT INDEX lone ON t (name)                    | LONE
            MIXED_H2         | ALTER TABLE t ADD tags INT ARRAY                                           | TAGS
            MIXED_MYSQL      | CREATE TRIGGER audit BEFORE INSERT ON t FOR EACH ROW SET NEW.name = 'x'    | trigger audit
            MIXED_MYSQL      | CREATE UNIQUE INDEX initial ON t (name(1))                                 | initial
            MIXED_MYSQL      | ALTER TABLE t ENGINE = MyISAM                                              | MyISAM
            MIXED_POSTGRESQL | CREATE UNIQUE INDEX folded ON t (lower(name))                              | folded
            MIXED_POSTGRESQL | CREATE UNIQUE INDEX some_rows ON t (name) WHERE id > 0                     | some_rows
            MIXED_POSTGRESQL | ALTER TABLE t ADD CONSTRAINT late UNIQUE (name) DEFERRABLE                 | deferrable constraint late
            MIXED_POSTGRESQL | ALTER TABLE t ADD CONSTRAINT apart EXCLUDE (name WITH =)                   | exclusion constraint apart
            MIXED_POSTGRESQL | ALTER TABLE t ENABLE ROW LEVEL SECURITY                                    | row security
            """)
    void beforeAndAfterTheTableIsDistributed(Topology topology, String ddl, String named) throws SQLException {
        Cluster cluster = CLUSTERS.get(topology).cluster();
        String create = "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))";
        String distribute = "DISTRIBUTE TABLE t " + HASH;
        cluster.execute(create, ddl);
        assertThatThrownBy(() -> cluster.execute(distribute)).hasMessageContaining(named);
        assertThat(Clusters.physicalTables(cluster)).isEmpty();

        cluster.execute("DROP TABLE t", create, distribute);
        assertThatThrownBy(() -> cluster.execute(ddl))
                .hasMessageContaining(ddl.contains("TRIGGER") ? "triggers" : named);
        cluster.execute("INSERT INTO t VALUES (1, 'a'), (2, 'a')", "DROP TABLE t");
    }

    @Test
    void aRoutineThatUsesTheTable() throws SQLException {
        Cluster cluster = CLUSTERS.get(Topology.MIXED_POSTGRESQL).cluster();
        cluster.execute(
                "CREATE TABLE t (id INT)",
                "CREATE FUNCTION total() RETURNS bigint LANGUAGE sql AS 'SELECT SUM(id) FROM t'");
        assertThatThrownBy(() -> cluster.execute("DISTRIBUTE TABLE t " + HASH)).hasMessageContaining("routine total");
        cluster.execute("DROP FUNCTION total", "DROP TABLE t");
    }
}
