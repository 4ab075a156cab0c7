package dev.atoll.exec.write.apply;

import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Table;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.Change;
import dev.atoll.exec.write.rows.Row;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For moving a table: works on whole rows that a database has already accepted. */
public final class BulkWriter {
    private BulkWriter() {}

    /**
     * Stores rows in the table's fragments, copies and claims. Keys are enforced, and a {@code WITH} row must have a
     * parent; defaults, checks and foreign keys play no part.
     */
    public static void load(Context context, Table table, List<@Nullable Object[]> rows) throws SQLException {
        Ties ties = Ties.of(context.catalog(), table);
        Locator locator = new Locator(context, table);
        List<Row> placed = locator.place(Row.all(rows), false);
        for (Link link : ties.parents()) {
            if (locator.derives(link) && !locator.locksParents(link)) {
                SQLException orphan = References.findOrphan(context, link, placed, link.childKey());
                if (orphan != null) {
                    throw orphan;
                }
            }
        }
        Applier.write(context, ties, Change.inserting(placed), EnumSet.of(FragmentWrites.Phase.ADD), change -> false);
    }

    /** The dialect's error for the first of the table's rows that has no parent under the key; null if all have. */
    public static @Nullable SQLException firstOrphan(
            Context context, Table table, ForeignKey key, List<@Nullable Object[]> rows) throws SQLException {
        Link link = Link.of(context.catalog(), table, key);
        return References.findOrphan(context, link, Row.all(rows), link.childKey());
    }
}
