package dev.atoll.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H and TPC-DS, loaded through the driver, give the answers of one database. */
class WorkloadTest {
    /** The oracle's answers by workload and dialect, so that it is loaded once for all topologies. */
    private static final Map<String, Map<String, Outcome>> ANSWERS = new HashMap<>();

    @ParameterizedTest
    @MethodSource("tpchTopologies")
    void tpch(Topology topology) throws SQLException {
        check("tpch", Effort.LONG ? 0.05 : 0.01, topology);
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void tpchInAnotherLayout(Topology topology) throws SQLException {
        Assumptions.assumeTrue(Effort.LONG, "Part of the long run");
        check("tpch-alternative", 0.01, topology);
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void tpcds(Topology topology) throws SQLException {
        Assumptions.assumeTrue(Effort.LONG, "Part of the long run");
        Assumptions.assumeTrue(topology.dialect() == Dbms.POSTGRESQL, "The queries are in PostgreSQL's dialect");
        check("tpcds", 0.01, topology);
    }

    static List<Topology> tpchTopologies() {
        return Topology.selectedOr(Topology.POSTGRESQL, Topology.MIXED_POSTGRESQL);
    }

    static List<Topology> topologies() {
        return Topology.selectedOr(Topology.POSTGRESQL);
    }

    private static void check(String name, double scale, Topology topology) throws SQLException {
        Workload workload =
                Workload.named(name, Double.parseDouble(System.getProperty("atoll.test.scale", "" + scale)));
        List<Database> sites = Cluster.databases(topology).stream()
                .map(Database::withFastBatches)
                .toList();
        try (Cluster cluster = Cluster.start(sites);
                Differential both = new Differential(cluster)) {
            workload.load(cluster);
            String key = name + " " + cluster.dialect();
            if (!ANSWERS.containsKey(key)) {
                workload.load(cluster.oracle());
                ANSWERS.put(key, answers(workload, both.oracle()));
            }
            Failures failures = new Failures();
            workload.queries()
                    .forEach((query, sql) -> failures.check(
                            query, () -> both.matches(ANSWERS.get(key).get(query), sql)));
            failures.assertNone();
            both.assertCopiesAgree();
        }
    }

    private static Map<String, Outcome> answers(Workload workload, Connection oracle) {
        Map<String, Outcome> answers = new HashMap<>();
        workload.queries().forEach((query, sql) -> answers.put(query, Outcome.of(oracle, sql)));
        assertThat(answers.values()).extracting(Outcome::error).containsOnlyNulls();
        return answers;
    }
}
