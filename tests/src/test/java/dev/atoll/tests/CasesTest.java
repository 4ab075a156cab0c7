package dev.atoll.tests;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the files under {@code cases/} on three topologies each. The property atoll.test.case selects by regular expression. */
class CasesTest {
    private static final Pattern SELECTED = Pattern.compile(System.getProperty("atoll.test.case", ""));

    private Topology topology;
    private Differential both;
    private boolean hasFixture;

    @TestFactory
    Stream<DynamicTest> queries() {
        return tests("queries", Topology.selectedOr(Topology.MIXED_H2, Topology.MYSQL, Topology.MIXED_POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> writes() {
        return tests("writes", Topology.selectedOr(Topology.H2, Topology.MIXED_MYSQL, Topology.POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> constructs() {
        return tests("constructs", Topology.selectedOr(Topology.H2, Topology.MIXED_MYSQL, Topology.POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> statements() {
        return tests("statements", Topology.selectedOr(Topology.H2, Topology.MYSQL, Topology.MIXED_POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> alterations() {
        return tests("alterations", Topology.selectedOr(Topology.H2, Topology.MIXED_MYSQL, Topology.POSTGRESQL));
    }

    private Stream<DynamicTest> tests(String name, List<Topology> topologies) {
        CaseFile file = CaseFile.read(name);
        return topologies.stream()
                .flatMap(on -> file.cases().stream()
                        .filter(each -> each.holdsFor(on.dialect())
                                && SELECTED.matcher(name + "/" + each.name()).find())
                        .map(each -> dynamicTest(on + " " + each.name(), () -> run(on, file, each))));
    }

    /** Cases share a cluster, and those that only read share its fixture too. A failure discards both. */
    private void run(Topology on, CaseFile file, CaseFile.Case each) throws SQLException {
        boolean passed = false;
        try {
            if (topology != on) {
                discardCluster();
                both = Differential.start(on);
                topology = on;
            }
            if (!hasFixture) {
                runSteps(file.fixture());
                hasFixture = true;
            }
            runSteps(each.steps());
            if (!each.onlyReads()) {
                both.assertCopiesAgree();
                both.run(file.cleanUp(each).toArray(String[]::new));
                hasFixture = false;
            }
            passed = true;
        } finally {
            if (!passed) {
                discardCluster();
            }
        }
    }

    private void runSteps(List<CaseFile.Step> steps) throws SQLException {
        for (CaseFile.Step step : steps) {
            step.run(both);
        }
    }

    @AfterEach
    void discardCluster() throws SQLException {
        hasFixture = false;
        if (topology != null) {
            topology = null;
            both.close();
        }
    }
}
