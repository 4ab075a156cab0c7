package dev.atoll.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applications that share only the sites see one database. */
class InstancesTest {
    private static final String CREATE = "CREATE TABLE item (id INT PRIMARY KEY, n INT)";

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anotherJvmEntersThroughAnotherSiteAndFollowsEveryMove(Topology topology) throws SQLException, IOException {
        try (Cluster cluster = Cluster.start(topology)) {
            cluster.execute(
                    CREATE,
                    "CREATE TABLE plain (id INT)",
                    "INSERT INTO plain VALUES (7)",
                    "DISTRIBUTE TABLE item AT b",
                    "INSERT INTO item VALUES (0, 0)");
            try (Jvm other = Jvm.application(cluster, "c")) {
                assertThat(other.ask("SELECT id FROM plain")).isEqualTo("[7]");
                assertThat(other.ask("SELECT n FROM item WHERE id = 0")).isEqualTo("[0]");
                int moves = 0;
                for (String change : List.of(
                        "DISTRIBUTE TABLE item AT b COPIES (c)",
                        "DISTRIBUTE TABLE item AT home",
                        "DISTRIBUTE TABLE item BY HASH (id) (AT home, AT b)",
                        "DISTRIBUTE TABLE item BY HASH (id) (AT home, AT b, AT c)",
                        "UNDISTRIBUTE TABLE item",
                        "DISTRIBUTE TABLE item AT c COPIES (home, b)")) {
                    moves++;
                    cluster.execute(change, "UPDATE item SET n = " + moves + " WHERE id = 0");

                    // The other JVM is outdated now, and its first statement is by turns a read and a write.
                    if (moves % 2 == 0) {
                        assertThat(other.ask("SELECT n FROM item WHERE id = 0"))
                                .as(change)
                                .isEqualTo("[" + moves + "]");
                    }
                    assertThat(other.ask("INSERT INTO item VALUES (" + moves + ", 1)"))
                            .as(change)
                            .isEqualTo("updated 1");
                    assertThat(cluster.rows("SELECT n FROM item WHERE id = ?", moves))
                            .as(change)
                            .containsExactly("1");
                    assertThat(cluster.rows("SELECT COUNT(*) FROM item")).containsExactly("" + (moves + 1));
                    cluster.assertCopiesAgree();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void wrongPasswordNeverGetsAPooledConnection(Dbms dbms) throws SQLException {
        String user = Servers.uniqueName();
        try (Cluster cluster = Cluster.start(Topology.valueOf(dbms.name()))) {
            cluster.execute(
                    CREATE,
                    "DISTRIBUTE TABLE item BY HASH (id) (AT b, AT c)",
                    "INSERT INTO item VALUES (1, 1), (2, 2)");
            createAdministrator(cluster, user);
            try (Connection right = DriverManager.getConnection(cluster.url(), user, "right")) {
                assertThat(Jdbc.rows(right, "SELECT SUM(n) FROM item")).containsExactly("3");
                for (String password : new String[] {"wrong", "", null}) {
                    assertThatThrownBy(() -> DriverManager.getConnection(cluster.url(), user, password)
                                    .close())
                            .isInstanceOf(SQLException.class);
                }

                Properties wrongAtOneSite = new Properties();
                wrongAtOneSite.putAll(
                        Map.of("user", user, "password", "right", "atoll.site.b.password", "secret-but-wrong"));
                assertThatThrownBy(() -> {
                            try (Connection connection = DriverManager.getConnection(cluster.url(), wrongAtOneSite)) {
                                Jdbc.rows(connection, "SELECT SUM(n) FROM item");
                            }
                        })
                        .isInstanceOf(SQLException.class)
                        .hasMessageNotContaining("secret-but-wrong");
                assertThat(Jdbc.rows(right, "SELECT SUM(n) FROM item")).containsExactly("3");
            } finally {
                if (dbms != Dbms.H2) {
                    cluster.site("home").execute("DROP USER " + user);
                }
            }
        }
    }

    private static void createAdministrator(Cluster cluster, String user) throws SQLException {
        switch (cluster.dialect()) {
            case H2 -> {
                for (String site : cluster.siteNames()) {
                    cluster.site(site).execute("CREATE USER " + user + " PASSWORD 'right' ADMIN");
                }
            }
            case MYSQL ->
                cluster.site("home")
                        .execute("CREATE USER " + user + " IDENTIFIED BY 'right'", "GRANT ALL ON *.* TO " + user);
            case POSTGRESQL -> cluster.site("home").execute("CREATE USER " + user + " SUPERUSER PASSWORD 'right'");
        }
    }
}
