package dev.atoll.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemotionTest {
    private static final TableName NAME = new TableName("", "t");

    @Test
    void aSiteOfTheDialectThatAnswersSucceedsThePrimary() {
        Catalog catalog = catalog("home", "foreign", "b", "c");
        assertThat(states(Demotion.apply(catalog, Set.of("home"), site -> true)))
                .containsOnly("b home? foreign c");
        assertThat(states(Demotion.apply(catalog, Set.of("home"), site -> !site.equals("b"))))
                .containsOnly("c home? foreign b");
        assertThat(states(Demotion.apply(catalog, Set.of("b"), site -> true))).containsOnly("home foreign b? c");
    }

    @Test
    void theLastCopyThatCanServeStaysCurrent() {
        Catalog catalog = catalog("b", "c");
        assertThat(Demotion.applies(catalog, Set.of("b", "c"), site -> true)).isFalse();
        assertThat(Demotion.apply(catalog, Set.of("b"), site -> false)).isEqualTo(catalog);
        assertThat(Demotion.applies(catalog, Set.of("b"), site -> true)).isTrue();

        Catalog once = Demotion.apply(catalog, Set.of("b"), site -> true);
        assertThat(Demotion.apply(once, Set.of("c"), site -> true)).isEqualTo(once);
        assertThat(Demotion.applies(once, Set.of("b"), site -> true)).isFalse();
    }

    @Test
    void anEarlierDefinitionDoesNotBringALostCopyBack() {
        Catalog before = catalog("home", "b", "c");
        Catalog live = Demotion.apply(before, Set.of("home"), site -> !site.equals("b"))
                .withOutage("home", new Outage(7, false, false));
        Catalog undone = live.withTable(before.table(NAME));
        assertThat(states(Demotion.carry(live, undone, 6))).containsOnly("c home? b");
        // A change that began after the loss may be the very one that catches the copy up.
        assertThat(Demotion.carry(live, undone, 7)).isEqualTo(undone);
    }

    private static Catalog catalog(String... sites) {
        List<Copy> copies =
                Stream.of(sites).map(site -> new Copy(site, "t", "t_e1", true)).toList();
        Table table = Samples.table("t", Samples.at());
        return Samples.catalog(table.withKeys(List.of(new UniqueKey(
                                "u", List.of("a"), false, table.layout().fragments())))
                        .withFragments(fragment -> fragment.withCopies(copies)))
                .withSite(new Site("b", "", Dbms.POSTGRESQL, true, "b"))
                .withSite(new Site("c", "", Dbms.POSTGRESQL, true, "c"))
                .withSite(new Site("foreign", "", Dbms.MYSQL, true, "f"));
    }

    /** For the rows and for the claims, the sites in order, with a question mark where the copy is stale. */
    private static List<String> states(Catalog catalog) {
        return catalog.table(NAME).fragments().stream()
                .map(fragment -> fragment.copies().stream()
                        .map(copy -> copy.site() + (copy.current() ? "" : "?"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
