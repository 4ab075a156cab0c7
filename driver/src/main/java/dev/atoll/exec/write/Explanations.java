package dev.atoll.exec.write;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.exec.write.apply.Ties;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The lines of {@code EXPLAIN} that say where a write goes. */
final class Explanations {
    private static final int MAX_FRAGMENTS = 16;

    private Explanations() {}

    static List<String> applying(String action, Catalog catalog, Table table, boolean adds, boolean removes) {
        Ties ties = Ties.of(catalog, table);
        List<Fragment> fragments = table.layout().fragments();
        List<String> lines = new ArrayList<>(List.of(action + " in " + table.name() + ", the primary copy first:"));
        fragments.stream()
                .limit(MAX_FRAGMENTS)
                .forEach(fragment -> lines.add("  " + fragment.name() + " at " + sites(List.of(fragment))));
        if (fragments.size() > MAX_FRAGMENTS) {
            lines.add("  and " + (fragments.size() - MAX_FRAGMENTS) + " more fragments");
        }
        ties.claimed().forEach(key -> lines.add("Keep the claims of " + key.name() + " at " + sites(key.claims())));
        ties.parents().stream()
                .filter(link -> adds && !link.local())
                .forEach(link ->
                        lines.add("Lock the parent rows in " + link.parent().name() + " for " + link.name()));
        ties.children().stream()
                .filter(link -> removes && !link.local())
                .forEach(link ->
                        lines.add("Find the child rows in " + link.child().name() + " for " + link.name()));
        return lines;
    }

    private static String sites(List<Fragment> fragments) {
        return fragments.stream()
                .flatMap(fragment -> Ties.written(fragment).stream())
                .map(Copy::site)
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
