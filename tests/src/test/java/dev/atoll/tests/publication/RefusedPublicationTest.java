package dev.atoll.tests.publication;

import static dev.atoll.tests.publication.Offices.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Statements that cannot work name the cause, and change nothing. */
class RefusedPublicationTest {
    @RegisterExtension
    static final Offices OFFICES = new Offices();

    private static final String CASES = """
            CREATE PUBLICATION p TYPE MERGE (TABLE t)                                   | already exists
            CREATE PUBLICATION q TYPE OTHER (TABLE t)                                   | SNAPSHOT, TRANSACTIONAL or MERGE
            CREATE PUBLICATION q TYPE MERGE (TABLE missing)                             | no table missing
            CREATE PUBLICATION q TYPE MERGE (TABLE v)                                   | it is a view
            CREATE PUBLICATION q TYPE MERGE (TABLE keyless)                             | no primary key
            CREATE PUBLICATION q TYPE MERGE (TABLE t, TABLE t)                          | listed twice
            CREATE PUBLICATION q TYPE MERGE (TABLE t (n))                               | must include the key
            CREATE PUBLICATION q TYPE MERGE (TABLE t (id, m))                           | no column m
            CREATE PUBLICATION q TYPE MERGE (TABLE t WHERE (m > 0))                     | cannot evaluate
            CREATE PUBLICATION q TYPE MERGE (TABLE t WHERE (n > ?))                     | cannot
            CREATE PUBLICATION q TYPE MERGE (TABLE t WHERE (n IN (SELECT n FROM v)))    | subquery
            CREATE PUBLICATION q TYPE MERGE (TABLE t WHERE (due < CURRENT_DATE))        | may change while the row
            CREATE PUBLICATION q TYPE MERGE AT nowhere (TABLE t)                        | no site nowhere
            CREATE PUBLICATION q TYPE MERGE (TABLE t) ON CONFLICT CLASS 'no.Such'       | not on the class path
            CREATE PUBLICATION q TYPE MERGE (TABLE t) ON CONFLICT CLASS 'java.io.File'  | does not implement
            CREATE PUBLICATION q TYPE SNAPSHOT (TABLE t) ON CONFLICT LATEST WINS        | Only a MERGE
            CREATE SUBSCRIPTION s TO q AT b PUSH ON DEMAND                              | no publication q
            CREATE SUBSCRIPTION s TO p AT b ON DEMAND                                   | PUSH or PULL
            CREATE SUBSCRIPTION s TO p AT b PUSH EVERY 0 SECONDS                        | from 1
            CREATE SUBSCRIPTION s TO p AT b PUSH EVERY 30 DAYS                          | would expire
            CREATE SUBSCRIPTION s TO p AT b PUSH (TABLE keyless) ON DEMAND              | no article
            CREATE SUBSCRIPTION s TO p AT b PUSH (TABLE t (id, due)) ON DEMAND          | it has rows
            CREATE SUBSCRIPTION s TO p AT c PUSH ON DEMAND                              | leave that column out
            CREATE SUBSCRIPTION s TO p AT home PUSH ON DEMAND                           | own article
            SYNC SUBSCRIPTION s                                                         | no subscription s
            DROP SUBSCRIPTION s                                                         | does not exist
            """;

    @Test
    void errorsNameTheCause() throws SQLException {
        Cluster cluster = OFFICES.get(Topology.MIXED_POSTGRESQL);
        cluster.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, due DATE, tags TEXT[])",
                "CREATE TABLE keyless (n INT)",
                "CREATE VIEW v AS SELECT n FROM keyless",
                "CREATE PUBLICATION p TYPE TRANSACTIONAL (TABLE t)",
                "CREATE PUBLICATION IF NOT EXISTS p TYPE MERGE (TABLE t)");
        cluster.site("b").execute("CREATE TABLE t (id INT PRIMARY KEY, due DATE)", "INSERT INTO t VALUES (1, NULL)");
        for (String line : CASES.lines().toList()) {
            String[] parts = line.split(" +\\| ", -1);
            assertThatThrownBy(() -> cluster.execute(parts[0])).as(parts[0]).hasMessageContaining(parts[1]);
        }
        assertThat(Jdbc.columns(cluster.atoll(), "SHOW PUBLICATIONS", "publication", "type"))
                .containsExactly(List.of("p", "transactional"));
        assertThat(cluster.rows("SHOW SUBSCRIPTIONS")).isEmpty();
        assertThat(cluster.site("b").rows("SELECT id FROM t")).containsExactly("1");
        assertThat(tables(cluster.site("c"), "t")).isEmpty();
    }

    @Test
    void anOrdinaryDatabaseStaysSoUntilItPublishes() throws SQLException {
        try (Database database = Servers.create(Dbms.POSTGRESQL);
                Connection atoll = DriverManager.getConnection(database.atollUrl(), database.user(), "")) {
            Jdbc.execute(
                    atoll,
                    "CREATE TABLE t (id INT PRIMARY KEY)",
                    "INSERT INTO t VALUES (1)",
                    "CREATE PUBLICATION own FOR TABLE t");
            assertThat(database.rows("SELECT pubname FROM pg_publication")).containsExactly("own");
            Jdbc.execute(atoll, "DROP PUBLICATION own");
            assertThatThrownBy(() ->
                            Jdbc.execute(atoll, "CREATE PUBLICATION p TYPE MERGE (TABLE t) ON CONFLICT CLASS 'x.Y'"))
                    .hasMessageContaining("atoll.admin");
            assertThat(Jdbc.rows(atoll, "SHOW SUBSCRIPTIONS")).isEmpty();
            assertThat(database.rows("SELECT pubname FROM pg_publication")).isEmpty();
            assertThat(tables(database, "atoll_")).isEmpty();

            Jdbc.execute(
                    atoll,
                    "CREATE PUBLICATION p TYPE MERGE (TABLE t AS twin)",
                    "CREATE SUBSCRIPTION s TO p AT home PUSH ON DEMAND",
                    "INSERT INTO twin VALUES (2)",
                    "SYNC SUBSCRIPTION s",
                    "DROP SUBSCRIPTION s");
            assertThat(database.rows("SELECT id FROM t UNION ALL SELECT id FROM twin ORDER BY 1"))
                    .containsExactly("1", "1", "2", "2");
        }
    }
}
