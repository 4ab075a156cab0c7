package dev.atoll.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H, loaded through the driver, gives the 22 answers of one database. */
class TpchTest {
    private static final double SCALE = Double.parseDouble(System.getProperty("atoll.test.scale", "0.05"));
    private static final Tpch.Layout LAYOUT = Tpch.Layout.valueOf(System.getProperty("atoll.test.layout", "standard").toUpperCase(Locale.ROOT));
    private static final Map<Dbms, List<Outcome>> ANSWERS = new EnumMap<>(Dbms.class);

    @ParameterizedTest
    @MethodSource("topologies")
    void answersAsOneDatabase(Topology topology) throws SQLException {
        List<Database> sites = Cluster.databases(topology).stream().map(Database::withFastBatches).toList();
        try (Cluster cluster = Cluster.start(sites);
                Differential both = new Differential(cluster)) {
            Tpch.load(cluster, LAYOUT, SCALE);
            List<Outcome> answers = answers(cluster);
            Failures failures = new Failures();
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                Outcome expected = answers.get(number - 1);
                String query = Tpch.query(number);
                failures.check("Q" + number, () -> both.matches(expected, query));
            }
            failures.assertNone();
            both.assertCopiesAgree();
        }
    }

    static List<Topology> topologies() {
        return Topology.selectedOr(Topology.POSTGRESQL, Topology.MIXED_POSTGRESQL);
    }

    private static List<Outcome> answers(Cluster cluster) throws SQLException {
        if (!ANSWERS.containsKey(cluster.dialect())) {
            Tpch.load(cluster.oracle(), SCALE);
            try (Connection oracle = cluster.oracle().connect()) {
                List<Outcome> answers = IntStream.rangeClosed(1, Tpch.QUERIES).mapToObj(number -> Outcome.of(oracle, Tpch.query(number))).toList();
                assertThat(answers).extracting(Outcome::error).containsOnlyNulls();
                ANSWERS.put(cluster.dialect(), answers);
            }
        }
        return ANSWERS.get(cluster.dialect());
    }
}
