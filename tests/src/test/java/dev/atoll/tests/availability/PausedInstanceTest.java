package dev.atoll.tests.availability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Jvm;
import dev.atoll.tests.Vantage;
import org.junit.jupiter.api.Test;

/** A process is stopped by a signal, and goes on with the catalog and the connections that it had. */
class PausedInstanceTest {
    @Test
    void itNeitherReadsNorCommitsWhatTheOthersHaveLeftBehind() throws Exception {
        try (Sites sites = Sites.of(Dbms.POSTGRESQL, 3)) {
            Vantage app = sites.app;
            app.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                    "DISTRIBUTE TABLE t AT b COPIES (c)",
                    "INSERT INTO t VALUES (1, 0), (2, 0)");
            Vantage view = sites.vantage("atoll.localSite", "b");
            try (Jvm paused = Jvm.application(view.url(), view.properties())) {
                paused.ask("BEGIN");
                assertThat(paused.ask("SELECT n FROM t WHERE id = 1")).isEqualTo("[0]");
                assertThat(paused.ask("UPDATE t SET n = 5 WHERE id = 2")).isEqualTo("updated 1");
                paused.signal("STOP");
                app.link("b").cut();
                app.execute("UPDATE t SET n = 1 WHERE id = 1");
                paused.signal("CONT");
                assertThat(paused.ask("SELECT n FROM t WHERE id = 1")).isEqualTo("[1]");
                assertThat(paused.ask("COMMIT")).startsWith("error 40001");
                assertThat(app.rows("SELECT n FROM t ORDER BY id")).containsExactly("1", "0");

                app.link("b").restore();
                sites.awaitWhole(app);
                assertThat(paused.ask("SELECT n FROM t WHERE id = 1")).isEqualTo("[1]");
                paused.signal("STOP");
                app.execute("DISTRIBUTE TABLE t AT home COPIES (b)", "UPDATE t SET n = 2 WHERE id = 1");
                paused.signal("CONT");
                assertThat(paused.ask("UPDATE t SET n = n + 1 WHERE id = 1")).isEqualTo("updated 1");
                assertThat(app.rows("SELECT n FROM t WHERE id = 1")).containsExactly("3");
                sites.awaitWhole(app);
            }
        }
    }
}
