package dev.atoll.admin.move;

import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.error.LayoutErrors;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.replication.Checksum;
import dev.atoll.replication.RowReader;
import dev.atoll.replication.TableReader;
import dev.atoll.site.Parallel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks that the new copies of a table hold what the old ones do. For each set of columns that both layouts keep
 * together, the digests of all rows must add up to the same sum, which the sites compute.
 */
final class Audit {
    private record Part(Fragment fragment, List<String> columns, RowReader reader, boolean old) {}

    private Audit() {}

    static void run(TableReader old, TableReader fresh) throws SQLException {
        List<Part> parts = new ArrayList<>();
        Collection<List<String>> groups = groups(old.table(), fresh.table());
        for (List<String> columns : groups) {
            for (Fragment fragment : holders(old.table(), columns)) {
                parts.add(new Part(fragment, columns, old.reader(fragment, fragment.primary(), columns), true));
            }
            for (Fragment fragment : holders(fresh.table(), columns)) {
                for (Copy copy : fragment.copies()) {
                    parts.add(new Part(fragment, columns, fresh.reader(fragment, copy, columns), false));
                }
            }
        }
        boolean sameDbms = parts.stream()
                        .map(part -> part.reader().table().dialect())
                        .distinct()
                        .count()
                == 1;
        // The sites may print an unusual value differently, so only the rows themselves can prove a difference.
        if (!agree(groups, parts, reader -> Checksum.atSite(reader, sameDbms))
                && !agree(groups, parts, Checksum::ofRows)) {
            throw LayoutErrors.unverified(old.table().name());
        }
    }

    private static boolean agree(
            Collection<List<String>> groups, List<Part> parts, Parallel.Task<RowReader, Checksum> sum)
            throws SQLException {
        Map<Part, Checksum> sums = new ConcurrentHashMap<>();
        IdentityHashMap<Connection, List<Part>> byConnection = new IdentityHashMap<>();
        parts.forEach(part -> byConnection
                .computeIfAbsent(part.reader().connection(), unseen -> new ArrayList<>())
                .add(part));
        Parallel.forEach(List.copyOf(byConnection.values()), some -> {
            for (Part part : some) {
                sums.put(part, sum.run(part.reader()));
            }
        });
        for (List<String> columns : groups) {
            Checksum before = Checksum.NOTHING;
            Map<Fragment, Checksum> after = new HashMap<>();
            for (Part part : parts.stream()
                    .filter(part -> part.columns().equals(columns))
                    .toList()) {
                Checksum found = Objects.requireNonNull(sums.get(part));
                if (part.old()) {
                    before = before.plus(found);
                } else if (!after.computeIfAbsent(part.fragment(), first -> found)
                        .equals(found)) {
                    return false;
                }
            }
            if (!before.equals(after.values().stream().reduce(Checksum.NOTHING, Checksum::plus))) {
                return false;
            }
        }
        return true;
    }

    /** Each has the key, and the other columns that are in the same fragments. */
    private static Collection<List<String>> groups(Table old, Table fresh) {
        List<String> key = Columns.rowKey(old);
        Map<List<List<Fragment>>, List<String>> groups = new LinkedHashMap<>();
        for (String column : TableReader.columns(old)) {
            if (!key.contains(column)) {
                List<String> one = List.of(column);
                groups.computeIfAbsent(List.of(holders(old, one), holders(fresh, one)), unseen -> new ArrayList<>(key))
                        .add(column);
            }
        }
        return groups.isEmpty() ? List.of(key) : groups.values();
    }

    /** The fragments that between them have these columns of each row once. */
    private static List<Fragment> holders(Table table, List<String> columns) {
        return Columns.rowKey(table).containsAll(columns)
                ? table.layout().rowFragments()
                : table.layout().fragments().stream()
                        .filter(fragment -> fragment.columns().containsAll(columns))
                        .toList();
    }
}
