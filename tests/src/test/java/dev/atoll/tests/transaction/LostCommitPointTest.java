package dev.atoll.tests.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Vantage;
import dev.atoll.tests.availability.Scenarios;
import dev.atoll.tests.availability.Sites;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The primary is lost while it decides a transaction, whose other branch is at the copy that is then promoted. */
class LostCommitPointTest {
    @TestFactory
    List<DynamicTest> scenarios() {
        Scenarios scenarios = new Scenarios();
        scenarios.add(
                "it had committed", () -> theFailoverNeitherWaitsForTheOutcomeNorGuessesIt(Dbms.POSTGRESQL, true));
        scenarios.add("it had not", () -> theFailoverNeitherWaitsForTheOutcomeNorGuessesIt(Dbms.MYSQL, false));
        return scenarios.tests();
    }

    private void theFailoverNeitherWaitsForTheOutcomeNorGuessesIt(Dbms dbms, boolean decided) throws Exception {
        try (Sites sites = Sites.of(dbms, 3)) {
            Vantage app = sites.app;
            Faults faults = new Faults();
            app.properties().merge("atoll.site.b.url", "&" + faults.option(), (url, option) -> url + "" + option);
            app.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                    "DISTRIBUTE TABLE t AT b COPIES (c)",
                    "INSERT INTO t VALUES (1, 0), (2, 0)");
            faults.set((call, proceed) -> {
                if (!call.sql().endsWith("COMMIT")) {
                    return proceed.run();
                } else if (decided) {
                    proceed.run();
                }
                app.link("b").cut();
                throw call.drop();
            });
            assertThatThrownBy(() -> app.execute("UPDATE t SET n = 1 WHERE id = 1"))
                    .hasFieldOrPropertyWithValue("SQLState", "08007");
            faults.set((call, proceed) -> proceed.run());

            app.execute("UPDATE t SET n = 2 WHERE id = 2", "INSERT INTO t VALUES (3, 3)");
            assertThat(app.copies("t")).containsExactly("f1 c primary current", "f1 b secondary stale");
            List<List<String>> inDoubt = Jdbc.columns(app.atoll(), "SHOW TRANSACTIONS", "site", "waits_for", "xid");
            assertThat(inDoubt).map(branch -> branch.subList(0, 2)).containsExactly(List.of("c", "b"));
            assertThatThrownBy(() -> app.execute("UPDATE t SET n = 9 WHERE id = 1"))
                    .hasMessageContaining(inDoubt.get(0).get(2));
            assertThat(app.rows("SELECT n FROM t ORDER BY id")).containsExactly("0", "2", "3");

            app.link("b").restore();
            sites.awaitWhole(app);
            assertThat(app.rows("SELECT n FROM t ORDER BY id")).containsExactly(decided ? "1" : "0", "2", "3");
        }
    }
}
