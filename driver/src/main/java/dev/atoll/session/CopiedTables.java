package dev.atoll.session;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.sql.Statements;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which tables of a catalog a statement can touch, and whether copies are among them. Names are in lower case. */
final class CopiedTables {
    /** A fragment of a table's rows or claims. */
    record Part(Table table, Fragment fragment) {
        @Override
        public String toString() {
            return fragment.name() + " of " + table.name();
        }
    }

    private final Catalog catalog;

    /** The tables at the other ends of each one's foreign keys and derivations, which a write may read or change. */
    private final Map<String, Set<String>> links = new HashMap<>();

    private final Set<String> needingLease;

    CopiedTables(Catalog catalog) {
        this.catalog = catalog;
        Set<String> copied = new HashSet<>();
        for (Table table : catalog.tables().values()) {
            Stream.concat(table.foreignKeys().stream().map(ForeignKey::parent), parents(table.layout()))
                    .forEach(parent -> link(key(table.name()), key(parent)));
            if (table.fragments().stream().anyMatch(Fragment::isCopied)) {
                copied.add(key(table.name()));
            }
        }
        needingLease = reach(copied);
        if (!copied.isEmpty()) {
            // A view's tables are known only once it is parsed.
            catalog.views().keySet().forEach(view -> needingLease.add(key(view)));
        }
    }

    /** Whether the statement may use a fragment that has several current copies. */
    boolean needsLease(Statements.Summary summary) {
        return !Collections.disjoint(needingLease, names(summary));
    }

    /** The fragments that the statement may use, those of the tables that it names first. */
    List<Part> parts(Statements.Summary summary) {
        Set<String> named = names(summary);
        boolean all = catalog.views().keySet().stream().anyMatch(view -> named.contains(key(view)));
        Set<String> reached = summary.kind() == Statements.Kind.QUERY ? named : reach(named);
        return catalog.tables().values().stream()
                .filter(table -> all || reached.contains(key(table.name())))
                .sorted(Comparator.comparing(table -> !named.contains(key(table.name()))))
                .flatMap(table -> table.fragments().stream().map(fragment -> new Part(table, fragment)))
                .toList();
    }

    private void link(String child, String parent) {
        links.computeIfAbsent(child, unseen -> new HashSet<>()).add(parent);
        links.computeIfAbsent(parent, unseen -> new HashSet<>()).add(child);
    }

    private Set<String> reach(Set<String> start) {
        Set<String> reached = new HashSet<>(start);
        for (Deque<String> next = new ArrayDeque<>(start); !next.isEmpty(); ) {
            links.getOrDefault(next.remove(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(next::add);
        }
        return reached;
    }

    private static Stream<TableName> parents(Layout layout) {
        return layout instanceof Layout.With with
                ? Stream.of(with.parent())
                : layout.parts().stream().flatMap(CopiedTables::parents);
    }

    private static Set<String> names(Statements.Summary summary) {
        return summary.names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private static String key(TableName name) {
        return name.name().toLowerCase(Locale.ROOT);
    }
}
