package dev.atoll.tests.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrivilegesTest {
    @RegisterExtension
    static final Clusters CLUSTERS = new Clusters();

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void grantsFollowTheRowsAndReachTheFragments(Topology topology) throws SQLException {
        Cluster cluster = CLUSTERS.get(topology).cluster();
        Database home = cluster.site("home");
        String user = "clerk_" + Long.toHexString(System.nanoTime());
        home.execute("CREATE USER " + user);
        try {
            cluster.execute("CREATE TABLE t (id INT PRIMARY KEY)", "GRANT SELECT, DELETE ON t TO " + user);
            cluster.execute("DISTRIBUTE TABLE t AT c", "DISTRIBUTE TABLE t AT b");
            String copy = Clusters.copyAt(cluster, "t", "b");
            assertThat(privileges(cluster.site("b"), user, copy)).containsExactly("DELETE", "SELECT");

            cluster.execute(
                    "GRANT INSERT ON t TO " + user, "REVOKE DELETE ON t FROM " + user, "ALTER TABLE t ADD n INT");
            // Once under the stable name and once under the fenced one.
            assertThat(privileges(cluster.site("b"), user, copy + "%"))
                    .containsExactly("INSERT", "INSERT", "SELECT", "SELECT");

            cluster.execute("UNDISTRIBUTE TABLE t");
            assertThat(privileges(home, user, "t")).containsExactly("INSERT", "SELECT");
        } finally {
            cluster.execute("DROP TABLE t");
            for (String site : topology == Topology.POSTGRESQL ? cluster.siteNames() : List.<String>of()) {
                cluster.site(site).execute("DROP OWNED BY " + user);
            }
            home.execute("DROP USER " + user);
        }
    }

    @Test
    void anAccountWithGrantsOnOneTableCanUseJustThat() throws SQLException {
        Cluster cluster = CLUSTERS.get(Topology.MYSQL).cluster();
        String user = "clerk_" + Long.toHexString(System.nanoTime());
        cluster.execute("CREATE USER " + user, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE)");
        try {
            cluster.execute("DISTRIBUTE TABLE t " + Clusters.HASH, "GRANT SELECT, INSERT ON t TO " + user);
            try (Connection clerk = DriverManager.getConnection(cluster.url(), user, "")) {
                Jdbc.execute(clerk, "INSERT INTO t VALUES (1, NULL)");
                assertThat(Jdbc.rows(clerk, "SELECT COUNT(*) FROM t")).containsExactly("1");
                assertThatThrownBy(() -> Jdbc.execute(clerk, "DELETE FROM t WHERE id = 1"))
                        .hasMessageContaining("denied");
            }
        } finally {
            cluster.execute("DROP TABLE t", "DROP USER " + user);
        }
    }

    private static List<String> privileges(Database site, String user, String table) throws SQLException {
        return site.rows("SELECT privilege_type FROM information_schema.table_privileges WHERE grantee LIKE '%" + user
                + "%' AND table_name LIKE '" + table + "' ORDER BY 1");
    }
}
