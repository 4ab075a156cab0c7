package dev.atoll.session;

import dev.atoll.exec.Cursor;
import dev.atoll.plan.Rows;
import java.sql.ResultSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that a statement gave, in whichever form they came. */
public sealed interface Answer {
    /** All in one result set of a site. */
    record AtSite(ResultSet rows, GlobalNames names) implements Answer {}

    /**
     * Streaming from several sites, to be cut off after {@code maxRows} unless that is 0.
     *
     * @param origins by their numbers, the columns that are a table's own
     */
    record Streamed(Cursor cursor, Map<Integer, Origin> origins, GlobalNames names, long maxRows) implements Answer {}

    /** Where a column comes from. The name is null if the dialect's driver reports the label instead. */
    record Origin(String table, @Nullable String name) {}

    /** Made by Atoll. */
    record Listed(Rows rows) implements Answer {}
}
