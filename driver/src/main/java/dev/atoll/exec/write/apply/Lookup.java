package dev.atoll.exec.write.apply;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.UniqueKey;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.WriteErrors;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.Backlog;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Key;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.rows.SiteTable;
import dev.atoll.exec.write.rows.Verbatim;
import dev.atoll.plan.Sql;
import dev.atoll.site.Parallel;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.Coordinator;
import dev.atoll.transaction.ReadScope;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds rows by the values of some columns, at the primary copies and within the statement's transaction. */
public final class Lookup {
    /** How many keys one statement names. */
    static final int GROUP = 500;

    /** What the rows that are found are held against. */
    public enum Lock {
        NONE,
        /** Deletion, a move, or a change of a key. */
        KEY,
        /** Any change. */
        ROW
    }

    /** Work on one fragment. */
    public interface Visit {
        void run(Fragment fragment, SiteTable target) throws SQLException;
    }

    private interface Sink {
        void accept(Row row) throws SQLException;
    }

    private final Context context;
    private final Table table;
    private final List<String> names;
    private final int[] columns;
    private final List<ColumnType> types;
    private final Lock lock;
    private final @Nullable UniqueKey unique;

    /** The fragments that between them hold each row once, with at least the columns that are searched by. */
    private final Set<Fragment> searched;

    private final int[] searchedBy;

    public Lookup(Context context, Table table, List<String> names, Lock lock) {
        this.context = context;
        this.table = table;
        this.names = names;
        this.lock = lock;
        columns = Columns.of(table, names);
        types = Columns.types(table, names);
        unique = table.keys().stream()
                .filter(key ->
                        key.columns().size() == names.size() && key.columns().containsAll(names))
                .findFirst()
                .orElse(null);
        List<Fragment> holders = holders(table.layout(), names);
        searchedBy = holders == null
                ? new int[] {0}
                : IntStream.range(0, names.size()).toArray();
        searched = new LinkedHashSet<>(
                holders == null ? Objects.requireNonNull(holders(table.layout(), names.subList(0, 1))) : holders);
    }

    private static @Nullable List<Fragment> holders(Layout layout, List<String> names) {
        if (layout.parts().isEmpty()) {
            return layout.fragments().get(0).columns().containsAll(names) ? layout.fragments() : null;
        }
        List<Fragment> all = new ArrayList<>();
        for (Layout part : layout.parts()) {
            List<Fragment> inPart = holders(part, names);
            if (inPart != null) {
                if (layout instanceof Layout.ByColumns) {
                    all.clear();
                }
                all.addAll(inPart);
            } else if (!(layout instanceof Layout.ByColumns)) {
                return null;
            }
        }
        return all.isEmpty() ? null : all;
    }

    /** Whether the columns are a key. */
    public boolean isUnique() {
        return unique != null;
    }

    /** The digests of the keys that other rows hold at these positions, as this table would compare them. */
    public List<Key> keysOf(List<Row> rows, int[] positions) {
        return Key.of(context.placement(), types, positions, rows);
    }

    /**
     * The rows with a unique key that any of the given rows holds at these positions, by that key.
     *
     * @param whole false if only the row fragment and the key matter
     */
    public Map<Key, Row> unique(List<Row> holders, int[] positions, boolean whole) throws SQLException {
        Map<Key, Row> missing = wanted(holders, positions);
        Map<Key, Row> found = new HashMap<>();
        Map<Key, Fragment> hints = claimed(missing);
        if (hints != null && lock == Lock.NONE) {
            missing.keySet().retainAll(hints.keySet());
        }
        Map<Fragment, List<Row>> routed = route(missing, hints);
        collect(sink -> read(routed, false, whole, sink), whole, missing, found);
        // A row may be spelt otherwise at a foreign site, be newer than the claims that were read, or have been moving.
        Map<Fragment, List<Row>> everywhere = route(missing, null);
        boolean scattered = everywhere.values().stream().mapToInt(List::size).sum() > missing.size();
        if (scattered && lock != Lock.NONE) {
            consistently(everywhere.keySet(), Set.of(), () -> {
                collect(sink -> read(route(missing, null), true, whole, sink), whole, missing, found);
                return found;
            });
        } else if (everywhere.keySet().stream().anyMatch(this::respells)) {
            collect(sink -> read(everywhere, true, whole, sink), whole, missing, found);
        }
        return found;
    }

    private interface Search {
        void run(Sink sink) throws SQLException;
    }

    private void collect(Search search, boolean whole, Map<Key, Row> missing, Map<Key, Row> found) throws SQLException {
        List<Row> pieces = Collections.synchronizedList(new ArrayList<>());
        search.run(pieces::add);
        List<Row> rows = whole || searchedBy.length < columns.length ? complete(pieces) : pieces;
        List<Key> keys = keysOf(rows, columns);
        for (int i = 0; i < rows.size(); i++) {
            if (missing.remove(keys.get(i)) != null) {
                found.put(keys.get(i), rows.get(i));
            }
        }
    }

    /**
     * Adds every whole row that has a key which one of the given rows holds at these positions.
     *
     * @param after sites at which this transaction has waited for locks: all that those who held them did is seen
     */
    public void all(List<Row> holders, int[] positions, Set<String> after, Backlog into) throws SQLException {
        Map<Key, Row> wanted = wanted(holders, positions);
        Map<Fragment, List<Row>> routed = route(wanted, null);
        List<Backlog> attempts = new ArrayList<>();
        try {
            Backlog pieces = consistently(routed.keySet(), after, () -> {
                Backlog attempt = new Backlog();
                attempts.add(attempt);
                read(routed, true, true, attempt::add);
                return attempt;
            });
            pieces.forEachRows(chunk -> {
                List<Row> rows = complete(chunk);
                List<Key> keys = keysOf(rows, columns);
                for (int i = 0; i < rows.size(); i++) {
                    if (wanted.containsKey(keys.get(i))) {
                        into.add(rows.get(i));
                    }
                }
            });
        } finally {
            for (Backlog attempt : attempts) {
                attempt.close();
            }
        }
        refuseLateRows(routed);
    }

    /** A transaction that reads from a snapshot misses rows that were committed since, though it holds their parent. */
    private void refuseLateRows(Map<Fragment, List<Row>> routed) throws SQLException {
        if (lock != Lock.ROW
                || SiteTable.isUncommitted(context, table)
                || context.coordinator().isolation() <= Connection.TRANSACTION_READ_COMMITTED) {
            return;
        }
        for (Map.Entry<Fragment, List<Row>> entry : routed.entrySet()) {
            Copy primary = entry.getKey().primary();
            String clause = Dialect.of(context.catalog().site(primary.site()).dbms())
                    .writes()
                    .lateRowsLock();
            if (clause != null) {
                SiteTable.aside(context, table, primary, target -> {
                    select(target, entry.getKey(), entry.getValue(), true, false, clause, row -> {
                        throw WriteErrors.concurrentChange(table.name());
                    });
                    return true;
                });
            }
        }
    }

    /** Repeats a read until it has seen all or none of every transaction. Locks that it took on the way do no harm. */
    private <T> T consistently(Set<Fragment> fragments, Set<String> alsoAt, Coordinator.Work<T> read)
            throws SQLException {
        Set<Site> sites = Stream.concat(
                        alsoAt.stream(),
                        fragments.stream().map(fragment -> fragment.primary().site()))
                .map(context.catalog()::site)
                .collect(Collectors.toSet());
        if (sites.size() < 2 || fragments.isEmpty()) {
            return read.run();
        }
        while (true) {
            try (ReadScope scope = context.coordinator().read(sites, false)) {
                T result = read.run();
                if (scope.validate()) {
                    return result;
                }
            }
            context.cancellation().check();
        }
    }

    /** Each key once, as a row of just its values. A key with a null matches nothing. */
    private Map<Key, Row> wanted(List<Row> holders, int[] positions) {
        List<Row> complete =
                holders.stream().filter(row -> !row.hasNull(positions)).toList();
        List<Key> keys = keysOf(complete, positions);
        Map<Key, Row> wanted = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            wanted.putIfAbsent(keys.get(i), Row.of(complete.get(i).pick(positions)));
        }
        return wanted;
    }

    /** Where the claims put the keys; null if there are none to ask, or they could not narrow the search. */
    private @Nullable Map<Key, Fragment> claimed(Map<Key, Row> wanted) throws SQLException {
        if (unique == null
                || unique.claims().isEmpty()
                || !searched.containsAll(table.layout().rowFragments())) {
            return null;
        }
        int[] order = unique.columns().stream().mapToInt(names::indexOf).toArray();
        List<Key> digests = Key.of(
                context.placement(), Columns.types(table, unique.columns()), order, List.copyOf(wanted.values()));
        Map<Key, Fragment> places = new Claims(context, table, unique).find(digests);
        Map<Key, Fragment> hints = new HashMap<>();
        Iterator<Key> digest = digests.iterator();
        for (Key key : wanted.keySet()) {
            Fragment place = places.get(digest.next());
            if (place != null) {
                hints.put(key, place);
            }
        }
        return hints;
    }

    private Map<Fragment, List<Row>> route(Map<Key, Row> wanted, @Nullable Map<Key, Fragment> hints) {
        Map<Fragment, List<Row>> routed = new LinkedHashMap<>();
        wanted.forEach((digest, key) -> {
            Fragment hint = hints == null ? null : hints.get(digest);
            for (Fragment fragment : hint == null ? prune(names, key) : Set.of(hint)) {
                if (searched.contains(fragment)) {
                    routed.computeIfAbsent(fragment, unseen -> new ArrayList<>())
                            .add(key);
                }
            }
        });
        return routed;
    }

    private Set<Fragment> prune(List<String> keyColumns, Row key) {
        List<Condition> equalities = new ArrayList<>();
        for (int i = 0; i < keyColumns.size(); i++) {
            equalities.add(new Condition.Compare(
                    Condition.Term.of(keyColumns.get(i)), Condition.Operator.EQUAL, key.values()[i]));
        }
        return context.placement().prune(table, new Condition.And(equalities));
    }

    private void read(Map<Fragment, List<Row>> routed, boolean respell, boolean whole, Sink sink) throws SQLException {
        atPrimaries(context, table, routed.keySet(), access(), (fragment, target) -> {
            List<Row> keys = Objects.requireNonNull(routed.get(fragment));
            select(target, fragment, keys, respell, whole, clause(target), sink);
        });
    }

    private Access access() {
        return lock == Lock.NONE ? Access.READ : Access.LOCK;
    }

    private String clause(SiteTable target) {
        return switch (lock) {
            case NONE -> "";
            case KEY -> target.site().writes().keyLock();
            case ROW -> "FOR UPDATE";
        };
    }

    private void select(
            SiteTable target,
            Fragment fragment,
            List<Row> keys,
            boolean respell,
            boolean whole,
            String clause,
            Sink sink)
            throws SQLException {
        int[] by = Arrays.stream(searchedBy).map(i -> columns[i]).toArray();
        List<Row> values =
                keys.stream().map(key -> Row.of(key.pick(searchedBy))).toList();
        boolean partial = by.length < columns.length;
        if (partial || (respell && respells(fragment))) {
            values = spellings(target, by, values, respell && respells(fragment));
        }
        int[] read = whole || partial ? Columns.of(table, fragment.columns()) : by;
        select(target, fragment, by, values, read, clause, unique == null || partial, sink);
    }

    private void select(
            SiteTable target,
            Fragment fragment,
            int[] by,
            List<Row> keys,
            int[] read,
            String clause,
            boolean many,
            Sink sink)
            throws SQLException {
        List<Fragment> place = List.of(fragment);
        SiteTable.RowSink rows = values -> {
            Row row = new Row(new Object[table.columns().size()], place);
            for (int i = 0; i < read.length; i++) {
                row.values()[read[i]] = values[i];
            }
            sink.accept(row);
        };
        for (List<Row> group : Columns.groups(keys, GROUP)) {
            Sql sql = new Sql.Builder()
                    .add("SELECT " + String.join(", ", target.items(read)) + " FROM " + target.name() + " WHERE ")
                    .add(target.matching(by, Row.values(group)))
                    .add(" " + clause)
                    .build();
            if (many) {
                target.stream(sql, target.types(read), rows);
            } else {
                target.query(sql, target.types(read), rows);
            }
        }
    }

    /** Whether the fragment's site tells apart texts that the dialect calls equal. */
    private boolean respells(Fragment fragment) {
        return !context.catalog().speaksDialect(fragment.primary().site())
                && types.stream()
                        .anyMatch(type ->
                                type.isText() && !context.dialect().queries().comparesTextExactly(type));
    }

    /** The keys once each; with {@code stored}, in every spelling that the fragment has of them. */
    private List<Row> spellings(SiteTable target, int[] by, List<Row> keys, boolean stored) throws SQLException {
        List<Key> digests = Key.of(context.placement(), target.types(by), searchedBy, keys);
        Set<Key> wanted = new HashSet<>(digests);
        List<Row> result = new ArrayList<>();
        if (!stored) {
            IntStream.range(0, keys.size())
                    .filter(i -> wanted.remove(digests.get(i)))
                    .forEach(i -> result.add(keys.get(i)));
            return result;
        }
        try (Backlog present = new Backlog()) {
            Sql distinct = Sql.of("SELECT DISTINCT " + String.join(", ", target.items(by)) + " FROM " + target.name());
            target.stream(distinct, target.types(by), values -> present.add(Row.of(values)));
            present.forEachRows(chunk -> {
                List<Key> found = Key.of(context.placement(), target.types(by), searchedBy, chunk);
                IntStream.range(0, chunk.size())
                        .filter(i -> wanted.contains(found.get(i)))
                        .forEach(i -> result.add(chunk.get(i)));
            });
        }
        return result;
    }

    /** Joins to each piece the other vertical parts of its row, which all hold the primary key in one spelling. */
    private List<Row> complete(List<Row> pieces) throws SQLException {
        List<Fragment> order = table.layout().fragments();
        if (order.size() == table.layout().rowFragments().size()) {
            return pieces;
        }
        int[] key = Columns.of(table, table.primaryKey());
        Map<Verbatim, List<Row>> parts = new LinkedHashMap<>();
        Map<Fragment, List<Row>> routed = new LinkedHashMap<>();
        for (Row piece : pieces) {
            Row values = Row.of(piece.pick(key));
            parts.put(new Verbatim(values), Collections.synchronizedList(new ArrayList<>(List.of(piece))));
            prune(table.primaryKey(), values).stream()
                    .filter(fragment -> !searched.contains(fragment))
                    .forEach(fragment -> routed.computeIfAbsent(fragment, unseen -> new ArrayList<>())
                            .add(values));
        }
        atPrimaries(context, table, routed.keySet(), access(), (fragment, target) -> {
            List<Row> keys = Objects.requireNonNull(routed.get(fragment));
            select(target, fragment, key, keys, Columns.of(table, fragment.columns()), clause(target), false, part -> {
                List<Row> ofRow = parts.get(new Verbatim(Row.of(part.pick(key))));
                if (ofRow != null) {
                    ofRow.add(part);
                }
            });
        });
        List<Row> rows = new ArrayList<>();
        for (List<Row> ofRow : parts.values()) {
            @Nullable Object[] values = ofRow.get(0).values();
            Set<String> covered = new HashSet<>();
            for (Row part : ofRow) {
                List<String> own = part.fragments().get(0).columns();
                covered.addAll(own);
                Arrays.stream(Columns.of(table, own)).forEach(column -> values[column] = part.values()[column]);
            }
            if (covered.size() == values.length) {
                List<Fragment> place =
                        ofRow.stream().map(part -> part.fragments().get(0)).toList();
                rows.add(new Row(values, order.stream().filter(place::contains).toList()));
            } else if (lock != Lock.NONE) {
                throw WriteErrors.concurrentChange(table.name());
            }
        }
        return rows;
    }

    /** Visits the fragments' primary copies, the sites in parallel. */
    public static void atPrimaries(
            Context context, Table table, Collection<Fragment> fragments, Access access, Visit visit)
            throws SQLException {
        Map<String, List<Fragment>> bySite = fragments.stream()
                .collect(Collectors.groupingBy(fragment -> fragment.primary().site()));
        Parallel.forEach(List.copyOf(bySite.values()), atSite -> {
            for (Fragment fragment : atSite) {
                SiteTable.at(context, table, fragment.primary(), access, target -> {
                    visit.run(fragment, target);
                    return true;
                });
            }
        });
    }
}
