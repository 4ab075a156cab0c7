package dev.atoll.catalog;

import static dev.atoll.catalog.Samples.catalog;
import static dev.atoll.catalog.Samples.compare;
import static dev.atoll.catalog.Samples.hash;
import static dev.atoll.catalog.Samples.rows;
import static dev.atoll.catalog.Samples.table;
import static dev.atoll.catalog.Samples.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Condition.Operator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ColocationTest {
    private final Table customer = table("customer", rows(compare("name", Operator.EQUAL, "eu"), Condition.TRUE));
    private final Table order = table("order", with(customer, "a"));
    private final Table ticket = table("ticket", with(customer, "b"));
    private final Table line = table("line", with(order, "a"));
    private final Catalog catalog = catalog(customer, order, ticket, line);

    @Test
    void derivedTablesMeetAtACommonAncestor() {
        assertThat(aligned(order, "a", customer, "id")).isTrue();
        assertThat(aligned(order, "id", line, "a")).isTrue();
        assertThat(aligned(order, "a", ticket, "b")).isTrue();
        assertThat(aligned(line, "a", line, "a")).isTrue();
        assertThat(aligned(line, "a", customer, "id")).isFalse();
        assertThat(aligned(order, "id", customer, "id")).isFalse();
        assertThat(Colocation.children(catalog, customer.name())).containsExactly(order, ticket);
    }

    @Test
    void hashesAlignOnComparableKeysAndEqualCounts() {
        Table plain = table("plain", hash(3, "id"));
        assertThat(aligned(
                        plain, "id", table("vertical", new Layout.ByColumns(List.of(Samples.at(), hash(3, "b")))), "b"))
                .isTrue();
        assertThat(aligned(plain, "id", table("wider", hash(4, "id")), "id")).isFalse();
        assertThat(aligned(plain, "id", table("text", hash(3, "name")), "name")).isFalse();
    }

    @Test
    void aKeyIsConfinedByTheLayoutAndNotByBeingAKey() {
        assertThat(Colocation.confines(catalog, customer, List.of("id"))).isFalse();
        assertThat(Colocation.confines(catalog, customer, List.of("id", "name")))
                .isTrue();
        assertThat(Colocation.confines(catalog, line, List.of("id"))).isFalse();
        assertThat(Colocation.confines(catalog, line, List.of("a", "b"))).isTrue();
    }

    @Test
    void rowsThatAreEqualOnAlignedColumnsShareAFragmentNumber() {
        int aligned = 0;
        for (int seed = 0; seed < 2_000; seed++) {
            RandomLayouts random = new RandomLayouts(seed);
            Table one = table("one", random.layout(1 + seed % 2));
            Table other = table("other", seed % 3 == 0 ? random.layout(1) : one.layout());
            List<String> columns =
                    Stream.generate(random::column).limit(4).distinct().toList();
            if (one.layout().rowFragments().size() > 1 && Colocation.aligned(catalog, one, columns, other, columns)) {
                aligned++;
                Placement placement = new Placement(catalog, Samples.CASELESS);
                for (int i = 0; i < 20; i++) {
                    @Nullable Object[] left = random.row();
                    @Nullable Object[] right = random.row();
                    columns.forEach(column -> right[one.indexOf(column)] = left[one.indexOf(column)]);
                    List<Integer> numbers = Stream.concat(number(placement, one, left), number(placement, other, right))
                            .distinct()
                            .toList();
                    assertThat(numbers).as("seed %d", seed).hasSizeLessThan(2);
                }
            }
        }
        assertThat(aligned).isGreaterThan(100);
    }

    private static Stream<Integer> number(Placement placement, Table table, @Nullable Object[] row) {
        return placement.locate(table, row).stream()
                .map(table.layout().rowFragments()::indexOf)
                .filter(number -> number >= 0);
    }

    private boolean aligned(Table one, String column, Table other, String otherColumn) {
        return Colocation.aligned(catalog, one, List.of(column), other, List.of(otherColumn));
    }
}
