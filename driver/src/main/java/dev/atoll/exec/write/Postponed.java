package dev.atoll.exec.write;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Table;
import dev.atoll.exec.write.apply.Applier;
import dev.atoll.exec.write.apply.Ties;
import dev.atoll.exec.write.rows.Backlog;
import dev.atoll.exec.write.rows.Change;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Changes that wait until every part of a statement has read the tables as they were. */
final class Postponed implements AutoCloseable {
    private final Map<Table, Backlog> deletions = new LinkedHashMap<>();
    private final Map<Table, Backlog> others = new LinkedHashMap<>();

    void add(Table table, List<Change> changes) throws SQLException {
        for (Change change : changes) {
            (change.after() == null ? deletions : others)
                    .computeIfAbsent(table, unseen -> new Backlog())
                    .add(change);
        }
    }

    /**
     * One database checks foreign keys when all parts are done, whereas a site checks each write. So parents come
     * before their children and go after them, unless new rows may need their keys.
     */
    void apply(Catalog catalog, Applier applier) throws SQLException {
        List<Table> leaving = Ties.childrenFirst(catalog, List.copyOf(deletions.keySet()), table -> table);
        List<Table> arriving = Ties.childrenFirst(catalog, List.copyOf(others.keySet()), table -> table);
        for (Table table : leaving) {
            if (others.containsKey(table)) {
                applier.apply(table, Objects.requireNonNull(deletions.get(table)));
            }
        }
        for (int i = arriving.size() - 1; i >= 0; i--) {
            applier.apply(arriving.get(i), Objects.requireNonNull(others.get(arriving.get(i))));
        }
        for (Table table : leaving) {
            if (!others.containsKey(table)) {
                applier.apply(table, Objects.requireNonNull(deletions.get(table)));
            }
        }
    }

    @Override
    public void close() throws SQLException {
        for (Backlog backlog : Stream.concat(deletions.values().stream(), others.values().stream())
                .toList()) {
            backlog.close();
        }
    }
}
