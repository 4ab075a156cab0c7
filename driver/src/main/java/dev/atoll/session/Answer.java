package dev.atoll.session;

import dev.atoll.exec.Cursor;
import dev.atoll.plan.Rows;
import java.sql.ResultSet;

/** The rows that a statement gave, in whichever form they came. */
public sealed interface Answer {
    /** All in one result set of a site. */
    record AtSite(ResultSet rows, GlobalNames names) implements Answer {}

    /** Streaming from several sites, to be cut off after {@code maxRows} unless that is 0. */
    record Streamed(Cursor cursor, GlobalNames names, long maxRows) implements Answer {}

    /** Made by Atoll. */
    record Listed(Rows rows) implements Answer {}
}
