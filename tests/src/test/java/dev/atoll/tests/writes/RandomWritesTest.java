package dev.atoll.tests.writes;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Outcome;
import dev.atoll.tests.Topology;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.AssertionFailedError;

/**
 * Seeded sequences of writes, compared after each with one plain database. For a longer search, set
 * atoll.test.writes.seeds to a range such as 0-49, and atoll.test.writes.steps.
 */
final class RandomWritesTest {
    private static final int STEPS = Integer.getInteger("atoll.test.writes.steps", 60);

    /** By default the topologies share out the layouts, and H2 tries them all. */
    static Stream<Object[]> runs() {
        String[] range = System.getProperty("atoll.test.writes.seeds", "").split("-", -1);
        return Topology.selected().stream().flatMap(topology -> {
            IntStream seeds = range.length == 2
                    ? IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]))
                    : topology == Topology.H2
                            ? IntStream.range(0, Shop.LAYOUTS.size())
                            : IntStream.of(List.of(Topology.values()).indexOf(topology) + 4);
            return seeds.mapToObj(seed -> new Object[] {topology, seed});
        });
    }

    @ParameterizedTest
    @MethodSource("runs")
    void everyWriteDoesWhatOneDatabaseDoes(Topology topology, int seed) throws SQLException {
        Random random = new Random(seed * 7919L + topology.name().hashCode());
        Shop shop = new Shop(topology.dialect(), random);
        try (Differential both = Differential.start(topology)) {
            both.run(shop.schema().toArray(String[]::new));
            List<String> layouts = Shop.LAYOUTS.get(seed % Shop.LAYOUTS.size());
            for (int i = 0; i < layouts.size(); i++) {
                both.run("DISTRIBUTE TABLE " + Shop.TABLES.get(i) + " " + layouts.get(i));
            }
            int leftInTransaction = 0;
            for (int step = 0; step < STEPS; step++) {
                if (leftInTransaction == 0 && random.nextInt(8) == 0) {
                    both.run("BEGIN");
                    leftInTransaction = 1 + random.nextInt(4);
                }
                String sql = shop.statement();
                boolean aborted = !compare(both, sql) && leftInTransaction > 0 && topology.dialect() == Dbms.POSTGRESQL;
                if (leftInTransaction > 0 && (--leftInTransaction == 0 || aborted)) {
                    both.run(aborted || random.nextInt(4) == 0 ? "ROLLBACK" : "COMMIT");
                    leftInTransaction = 0;
                }
                compareTables(both, sql);
            }
            if (leftInTransaction > 0) {
                both.run("COMMIT");
            }
            both.assertCopiesAgree();
        }
    }

    /** Which of several faulty rows a statement meets first is not defined, so only such errors may differ. */
    private static boolean compare(Differential both, String sql) {
        Outcome expected = Outcome.of(both.oracle(), sql);
        Outcome actual = Outcome.of(both.atoll(), sql);
        boolean oneRow = sql.matches("[^(]*(\\([^(]*){0,2}VALUES \\([^(]*|UPDATE.* WHERE id = \\d+");
        if (oneRow || !isViolation(expected) || !isViolation(actual)) {
            actual.assertSameAs(expected, false, sql);
        }
        return expected.error() == null;
    }

    private static boolean isViolation(Outcome outcome) {
        SQLException error = outcome.error();
        return error != null && String.valueOf(error.getSQLState()).matches("2[13]...");
    }

    private static void compareTables(Differential both, String sql) {
        for (String table : Shop.TABLES) {
            try {
                both.succeeds("SELECT * FROM " + table);
            } catch (AssertionFailedError difference) {
                throw new AssertionFailedError("After " + sql + ": " + difference.getMessage(), difference);
            }
        }
    }
}
