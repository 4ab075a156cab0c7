package dev.atoll.catalog;

import static dev.atoll.catalog.Condition.Operator.EQUAL;
import static dev.atoll.catalog.Condition.Operator.GREATER;
import static dev.atoll.catalog.Condition.Operator.GREATER_OR_EQUAL;
import static dev.atoll.catalog.Condition.Operator.LESS;
import static dev.atoll.catalog.Samples.and;
import static dev.atoll.catalog.Samples.catalog;
import static dev.atoll.catalog.Samples.compare;
import static dev.atoll.catalog.Samples.hash;
import static dev.atoll.catalog.Samples.rows;
import static dev.atoll.catalog.Samples.table;
import static dev.atoll.catalog.Samples.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final int SEEDS = Integer.getInteger("atoll.test.seeds", 500);

    @Test
    void pruningKeepsTheFragmentsOfEveryMatchingRow() {
        int pruned = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomLayouts random = new RandomLayouts(seed);
            Table table = table("t", random.layout(1 + seed % 3));
            Placement placement = new Placement(catalog(table), Samples.CASELESS);
            assertThat(placement.problems(table)).isEmpty();
            List<@Nullable Object[]> rows =
                    Stream.generate(random::row).limit(60).toList();
            for (int i = 0; i < 20; i++) {
                Condition condition = random.condition(i % 4);
                Set<Fragment> kept = placement.prune(table, condition);
                for (@Nullable Object[] row : rows) {
                    if (RandomLayouts.passes(condition, row) && !kept.containsAll(placement.locate(table, row))) {
                        throw new AssertionError("Seed " + seed + ": " + condition + " loses " + Arrays.toString(row));
                    }
                }
                pruned += kept.size() < table.layout().fragments().size() ? 1 : 0;
            }
        }
        assertThat(pruned).as("conditions that pruned something").isGreaterThan(SEEDS * 4);
    }

    @Test
    void aRowGoesToTheFirstPartWhosePredicateIsTrue() {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomLayouts random = new RandomLayouts(seed);
            Condition[] predicates = {random.condition(seed % 3), random.condition(seed % 2), random.condition(0)};
            Table table = table("t", rows(predicates));
            Placement placement = new Placement(catalog(table), Samples.CASELESS);
            for (int i = 0; i < 40; i++) {
                @Nullable Object[] row = random.row();
                List<Fragment> expected = IntStream.range(0, predicates.length)
                        .filter(part -> RandomLayouts.passes(predicates[part], row))
                        .limit(1)
                        .mapToObj(table.layout().fragments()::get)
                        .toList();
                assertThat(placement.locate(table, row)).as("seed %d", seed).isEqualTo(expected);
            }
        }
    }

    @Test
    void rangesAreCutExactly() {
        Layout layout = rows(compare("id", LESS, 10L), compare("id", LESS, 20L), Condition.TRUE);
        assertThat(kept(layout, compare("id", EQUAL, 5L))).isEqualTo("0");
        assertThat(kept(layout, compare("id", GREATER, 9L))).isEqualTo("1 2");
        assertThat(kept(layout, compare("id", GREATER, new BigDecimal("19.5")))).isEqualTo("2");
        assertThat(kept(layout, compare("id", EQUAL, "-9"))).isEqualTo("0");
        assertThat(kept(layout, new Condition.Not(compare("id", GREATER_OR_EQUAL, 10.0))))
                .isEqualTo("0");
        assertThat(kept(layout, new Condition.IsNull(Term.of("id")))).isEqualTo("2");
        assertThat(kept(layout, compare("id", EQUAL, null))).isEmpty();
        assertThat(kept(layout, and(new Condition.Opaque(), compare("id", LESS, 3L))))
                .isEqualTo("0");
        assertThat(kept(layout, new Condition.Not(and(new Condition.Opaque(), compare("id", LESS, 30L)))))
                .isEqualTo("0 1 2");
        assertThat(kept(layout, new Condition.In(Term.of("id"), List.of(3.0, Long.MAX_VALUE))))
                .isEqualTo("0 1 2");
        assertThat(kept(layout, compare("id", EQUAL, 1e18))).isEqualTo("0 1 2");
    }

    @Test
    void functionsOfAColumnPruneAndArePruned() {
        Term year = new Term("day", Transform.YEAR, 0);
        Layout byYear = rows(
                new Condition.Compare(year, EQUAL, 2019L), new Condition.Compare(year, EQUAL, 2020L), Condition.TRUE);
        assertThat(kept(byYear, and(compare("day", GREATER, "2019-12-31"), compare("day", LESS, "2020-03-01"))))
                .isEqualTo("1");
        Layout byMod = rows(new Condition.Compare(new Term("id", Transform.MOD, 2), EQUAL, 0L), Condition.TRUE);
        assertThat(kept(byMod, new Condition.In(Term.of("id"), List.of(2L, -4L))))
                .isEqualTo("0");
        assertThat(kept(byMod, compare("id", EQUAL, -3L))).isEqualTo("1");
    }

    @Test
    void hashesArePrunedByWholeKeysOnly() {
        Layout nested = new Layout.ByHash(List.of("id"), Collections.nCopies(32, hash(32, "id")));
        assertThat(kept(nested, new Condition.In(Term.of("id"), List.of(1L, 2L, 3L)))
                        .split(" ", -1))
                .hasSize(3);
        assertThat(kept(nested, and(compare("id", GREATER, 0L), compare("id", LESS, 4L)))
                        .split(" ", -1))
                .hasSize(3);
        assertThat(kept(hash(3, "id", "a"), compare("id", EQUAL, 7L))).isEqualTo("0 1 2");
        assertThat(kept(hash(3, "id", "a"), and(compare("id", EQUAL, 7L), new Condition.IsNull(Term.of("a")))))
                .isEqualTo("2");
        assertThat(kept(hash(3, "name"), compare("name", EQUAL, 7L))).isEqualTo("0 1 2");
    }

    @Test
    void longConditionsArePrunedToo() {
        List<Condition> pairs = IntStream.range(0, 20_000)
                .mapToObj(i -> and(compare("id", EQUAL, 100L + i), compare("a", EQUAL, (long) i)))
                .toList();
        Layout layout = rows(and(compare("id", LESS, 100L), compare("a", LESS, 5L)), Condition.TRUE);
        assertThat(kept(layout, new Condition.Or(pairs))).isEqualTo("1");
    }

    @Test
    void derivedRowsFollowTheKeyOnlyIfThatPlacesTheParent() {
        Table parent = table("parent", new Layout.ByColumns(List.of(Samples.at(), hash(3, "id"))));
        Table child = table("child", with(parent, "a"));
        Table grandchild = table("grandchild", with(child, "a"));
        Placement placement = new Placement(catalog(parent, child, grandchild), Samples.CASELESS);

        @Nullable Object[] row = {-9L, -9L, null, null, null};
        Fragment beside = placement.follow(
                (Layout.With) child.layout(), placement.locate(parent, row).get(1));
        assertThat(placement.locate(child, row)).containsExactly(beside);
        assertThat(placement.prune(child, compare("a", EQUAL, -9L))).containsExactly(beside);
        assertThat(placement.followsKey(grandchild)).isFalse();
        assertThat(placement.prune(grandchild, compare("a", EQUAL, -9L))).hasSize(3);
    }

    @Test
    void aPredicateInDoubtIsAProblem() {
        Table table = table("t", rows(compare("name", EQUAL, 5L), Condition.TRUE));
        assertThat(new Placement(catalog(), Samples.CASELESS).problems(table))
                .singleElement()
                .asString()
                .contains("name");
    }

    private static String kept(Layout layout, Condition condition) {
        return new Placement(catalog(), Samples.CASELESS)
                .prune(table("t", layout), condition).stream()
                        .map(Fragment::name)
                        .collect(Collectors.joining(" "));
    }
}
