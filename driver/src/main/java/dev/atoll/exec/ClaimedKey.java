package dev.atoll.exec;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.exec.write.apply.Claims;
import dev.atoll.exec.write.apply.Ties;
import dev.atoll.plan.Arguments;
import dev.atoll.planner.QueryPlanner;
import dev.atoll.planner.Restriction;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.sql.Contents;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Uses a key's claims as a global index, for a query that names one row by that key.
 *
 * <p>The claim is read before the row, which may move in between. So the narrowed query counts only if it gives a row,
 * which it can do only by finding the one row that has the key; or if there was no claim, and nothing else to read.
 */
final class ClaimedKey {
    /** Where to look, and whether no row had the key. */
    record Hint(QueryPlanner.Pruner pruner, boolean absent) {}

    interface Opener {
        Cursor open(QueryPlanner.Pruner pruner) throws SQLException;
    }

    private final Query.Select block;
    private final List<From.Scan> scans = new ArrayList<>();
    private final List<Restriction> restrictions = new ArrayList<>();
    private final Contents contents;

    private ClaimedKey(Query.Select block) {
        this.block = block;
        contents = Contents.of(block);
        block.from().forEach(this::collect);
    }

    /** Null unless the query reads a table that has claims. */
    static @Nullable ClaimedKey of(Query query) {
        ClaimedKey key = query instanceof Query.Select block ? new ClaimedKey(block) : null;
        return key == null || key.scans.isEmpty() ? null : key;
    }

    /** Only a table that every row of the result comes from. */
    private void collect(From item) {
        if (item instanceof From.Scan scan
                && scan.table().keys().stream().anyMatch(key -> !key.claims().isEmpty())) {
            scans.add(scan);
            restrictions.add(Restriction.of(scan, block.where()));
        } else if (item instanceof From.Join join
                && (join.type() == From.Type.INNER || join.type() == From.Type.LEFT)) {
            collect(join.left());
            if (join.type() == From.Type.INNER) {
                collect(join.right());
            }
        }
    }

    /** Null if the claims cannot help this execution. */
    @Nullable
    Hint hint(Context context, Arguments arguments) throws SQLException {
        for (int i = 0; i < scans.size() && !contents.isVolatile(context.dialect()); i++) {
            From.Scan claimed = scans.get(i);
            List<Fragment> rowFragments = claimed.table().layout().rowFragments();
            Condition condition = restrictions.get(i).bind(arguments);
            Set<Fragment> pruned = context.placement().prune(claimed.table(), condition);
            boolean locks = locksClaim(claimed);
            Set<Fragment> narrowed =
                    rowFragments.stream().filter(pruned::contains).count() > 1
                            ? Claims.narrow(context, claimed.table(), condition, pruned, locks)
                            : null;
            if (narrowed == null) {
                continue;
            }
            boolean absent = Collections.disjoint(narrowed, rowFragments);
            // A lock must also find a row that is newer than the claim that was read, unless it has waited for that.
            boolean certain = block.tail().lock().isEmpty()
                    || (locks
                            && context.dialect().queries().locksLatestRows()
                            && Ties.of(context.catalog(), claimed.table()).allOfDialect());
            boolean conclusive = absent ? certain && contents.scans().size() == 1 : !isAlwaysOneRow();
            if (conclusive) {
                QueryPlanner.Pruner plain = Environments.pruner(context);
                return new Hint(
                        (scan, filter, locking) -> {
                            Set<Fragment> kept = new LinkedHashSet<>(plain.prune(scan, filter, locking));
                            if (scan.alias().equals(claimed.alias())) {
                                kept.retainAll(narrowed);
                            }
                            return kept;
                        },
                        absent);
            }
        }
        return null;
    }

    /**
     * Writers who chase a moving row keep locks where they have looked for it in vain, and would deadlock when it moves
     * back there. So they queue at its claim, which stays where it is.
     */
    private boolean locksClaim(From.Scan claimed) {
        Query.Tail tail = block.tail();
        return tail.lock().equals("FOR UPDATE")
                && (tail.locked().isEmpty() || tail.locked().contains(claimed.alias()));
    }

    private boolean isAlwaysOneRow() {
        return Blocks.isAggregated(block)
                && (block.grouping().keys().isEmpty() || block.grouping().sets());
    }

    /** The query's rows, or null if it must be run over all fragments. */
    @Nullable
    Cursor open(Context context, Arguments arguments, Opener opener) throws SQLException {
        Hint hint = hint(context, arguments);
        if (hint == null) {
            return null;
        }
        Cursor cursor = opener.open(hint.pruner());
        if (hint.absent()) {
            return cursor;
        }
        boolean found = false;
        try {
            found = cursor.next();
            return found ? new Peeked(cursor) : null;
        } finally {
            if (!found) {
                cursor.close();
            }
        }
    }

    /** A cursor that is already on its first row. */
    private static final class Peeked implements Cursor {
        private final Cursor rows;
        private boolean started;

        Peeked(Cursor rows) {
            this.rows = rows;
        }

        @Override
        public List<String> labels() {
            return rows.labels();
        }

        @Override
        public boolean next() throws SQLException {
            boolean first = !started;
            started = true;
            return first || rows.next();
        }

        @Override
        public ResultSet current() {
            return rows.current();
        }

        @Override
        public void close() throws SQLException {
            rows.close();
        }
    }
}
