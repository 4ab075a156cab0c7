package dev.atoll.session;

import dev.atoll.exec.Cursor;
import dev.atoll.plan.Rows;
import java.sql.ResultSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that a statement gave, in whichever form they came. */
public sealed interface Answer {
    /**
     * All in one result set of a site.
     *
     * @param origins as below, if the site's own description is not enough
     */
    record AtSite(ResultSet rows, GlobalNames names, Map<Integer, Origin> origins) implements Answer {
        public AtSite(ResultSet rows, GlobalNames names) {
            this(rows, names, Map.of());
        }
    }

    /** Rows that the application may change. */
    record Updatable(Answer rows, UpdateTarget target) implements Answer {}

    /**
     * Streaming from several sites, to be cut off after {@code maxRows} unless that is 0.
     *
     * @param origins by their numbers, the columns that are a table's own
     */
    record Streamed(Cursor cursor, Map<Integer, Origin> origins, GlobalNames names, long maxRows) implements Answer {}

    /**
     * Where a column comes from.
     *
     * @param name null if the dialect's driver reports the label instead
     * @param typeName null unless a value that has travelled would report another
     */
    record Origin(
            String table, @Nullable String name, @Nullable String typeName) {}

    /** Made by Atoll. */
    record Listed(Rows rows) implements Answer {}
}
