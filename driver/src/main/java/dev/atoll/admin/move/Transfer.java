package dev.atoll.admin.move;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Schemas;
import dev.atoll.exec.Spool;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.replication.Comparison;
import dev.atoll.replication.Differences;
import dev.atoll.replication.RowReader;
import dev.atoll.replication.RowWriter;
import dev.atoll.replication.TableReader;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fills the new copies of one table, and keeps them in step with the old ones. After each round they hold exactly what
 * that round's snapshots see, so their keys hold throughout: a round first deletes all rows that have changed, and only
 * then inserts them again.
 */
final class Transfer implements AutoCloseable {
    private final Function<Catalog, Table> source;
    private final Target target;
    private final Lanes lanes;
    private final Progress.Counter counter;
    private final @Nullable Derivations derivations;
    private final int[] identity;
    private @Nullable Feed feed;
    private Changes changes;

    /** By the name of an old fragment, the new one that began as a copy of it. */
    private final Map<String, Fragment> seeded = new HashMap<>();

    /**
     * @param source finds the old table in a catalog
     * @param derivations null if the target is one fragment, in which every row belongs
     */
    Transfer(
            Function<Catalog, Table> source,
            Target target,
            @Nullable Derivations derivations,
            Lanes lanes,
            Progress.Counter counter) {
        this.source = source;
        this.target = target;
        this.derivations = derivations;
        this.lanes = lanes;
        this.counter = counter;
        identity = Columns.of(target.table(), TableReader.identity(target.table()));
        changes = new Changes(target.table());
    }

    Table source(Catalog catalog) {
        return source.apply(catalog);
    }

    Target target() {
        return target;
    }

    /** Whether it only fills further copies of one fragment. */
    boolean mirrors() {
        return derivations == null;
    }

    /** What the present round has changed. */
    Changes changes() {
        return changes;
    }

    void follow(Feed captured) {
        feed = captured;
    }

    /** Says that a new fragment has the rows that an old one had at some time after the capture began. */
    void seeded(Fragment old, Fragment fresh) {
        seeded.put(old.name(), fresh);
    }

    /** Brings the target, which is empty but for what was seeded, to the round's state. */
    void load(Round round) throws SQLException {
        TableReader old = begin(round);
        List<String> all = TableReader.columns(old.table());
        Map<Fragment, Spool> leavers = new LinkedHashMap<>();
        try {
            for (Fragment fragment : old.table().layout().rowFragments()) {
                if (seeded.containsKey(fragment.name())) {
                    Spool keys = new Spool();
                    leavers.put(fragment, keys);
                    sortOut(round, old, fragment, keys);
                }
            }
            if (!seeded.isEmpty()) {
                // A seed may have such a row in a fragment in which it does not belong.
                changes.readKeys(keys -> {
                    for (Fragment fragment : seeded.values()) {
                        target.delete(fragment, keys);
                    }
                });
            }
            for (Fragment fragment : old.table().layout().rowFragments()) {
                Spool keys = leavers.get(fragment);
                if (keys == null) {
                    old.stream(fragment, all, queried(round), rows -> counter.copied(insert(round, rows, true)));
                } else {
                    keys.read(some ->
                            old.find(some, List.of(fragment), all, rows -> counter.copied(insert(round, rows, false))));
                }
            }
            if (!seeded.isEmpty()) {
                reinsert(round, old, true, false);
            }
        } finally {
            for (Spool keys : leavers.values()) {
                keys.close();
            }
        }
        lanes.flush();
    }

    /** Deletes from a seed the rows that belong elsewhere, and notes their keys. Makes the claims of all its rows. */
    private void sortOut(Round round, TableReader old, Fragment fragment, Spool leavers) throws SQLException {
        Fragment seed = Objects.requireNonNull(seeded.get(fragment.name()));
        if (mirrors()) {
            return;
        }
        old.stream(fragment, target.decidingColumns(), queried(round), rows -> {
            List<Row> placed = place(round, rows);
            target.insertClaims(placed);
            List<@Nullable Object[]> keys = identities(placed.stream()
                    .filter(row -> !row.fragments().contains(seed))
                    .toList());
            target.delete(seed, keys);
            leavers.add(keys);
            counter.copied(rows.size() - keys.size());
        });
    }

    /** Brings the copies of a single fragment to the round's state from any other, moving only what differs. */
    void mend(Round round, Schemas.Work check) throws SQLException {
        TableReader old = begin(round);
        Fragment from = old.table().layout().fragments().get(0);
        Fragment to = target.table().layout().fragments().get(0);
        for (Copy copy : to.copies()) {
            RowReader stale = target.reader().reader(to, copy, to.columns());
            try (Differences found =
                    new Comparison(old.reader(from, from.primary(), from.columns()), stale, check).run()) {
                found.readSurplus(keys ->
                        lanes.submit(copy.site(), site -> new RowWriter(site, stale.table()).delete(keys)));
                found.readMissing(rows -> {
                    lanes.submit(copy.site(), site -> new RowWriter(site, stale.table()).insert(rows));
                    counter.copied(rows.size());
                });
            }
        }
        lanes.flush();
    }

    /** Brings the target from the last round's state to this one's. Its parents have had their turn. */
    void apply(Round round) throws SQLException {
        TableReader old = begin(round);
        RowReader.Sink remove = keys -> {
            target.deleteClaims(keys);
            target.delete(keys);
        };
        if (Columns.rowKey(target.table()).isEmpty()) {
            changes.readNet(false, remove);
            changes.readNet(true, rows -> insert(round, Row.all(rows), true));
            if (derivations != null) {
                try (Spool strays = derivations.strays(round)) {
                    strays.read(remove::accept);
                    strays.read(rows -> insert(round, Row.all(rows), true));
                }
            }
        } else {
            if (derivations != null) {
                try (Spool strays = derivations.strays(round)) {
                    strays.read(keys -> {
                        for (@Nullable Object[] key : keys) {
                            changes.add(key, false);
                        }
                    });
                }
            }
            changes.readKeys(remove);
            boolean spelt = Arrays.stream(identity)
                    .anyMatch(column -> old.table().columns().get(column).type().isText());
            reinsert(round, old, spelt || changes.spansBatches(), true);
        }
        lanes.flush();
    }

    /** @param again whether a row may be there already: its key came before, or did in another spelling */
    private void reinsert(Round round, TableReader old, boolean again, boolean claims) throws SQLException {
        List<Fragment> anywhere = old.table().layout().rowFragments();
        changes.readKeys(keys -> old.find(keys, anywhere, TableReader.columns(old.table()), rows -> {
            if (again) {
                if (claims) {
                    target.deleteClaims(identities(rows));
                }
                target.delete(identities(rows));
            }
            insert(round, rows, claims);
        }));
    }

    private TableReader begin(Round round) throws SQLException {
        TableReader old = round.reader(source(round.placement().catalog()));
        changes.close();
        changes = new Changes(target.table());
        if (feed != null) {
            counter.applied(feed.read(round.snapshots(), old, changes::add));
        }
        if (derivations != null) {
            derivations.begin(round);
        }
        return old;
    }

    private int insert(Round round, List<Row> rows, boolean claims) throws SQLException {
        List<Row> placed = place(round, rows);
        target.insert(placed);
        if (claims) {
            target.insertClaims(placed);
        }
        return rows.size();
    }

    private List<Row> place(Round round, List<Row> rows) throws SQLException {
        List<Fragment> only = target.table().layout().fragments();
        return derivations == null ? rows.stream().map(row -> row.at(only)).toList() : derivations.place(round, rows);
    }

    private Set<String> queried(Round round) {
        return derivations == null ? Set.of() : derivations.queried(round);
    }

    private List<@Nullable Object[]> identities(List<Row> rows) {
        return Row.values(rows.stream().map(row -> Row.of(row.pick(identity))).toList());
    }

    @Override
    public void close() throws SQLException {
        changes.close();
        if (derivations != null) {
            derivations.close();
        }
    }
}
