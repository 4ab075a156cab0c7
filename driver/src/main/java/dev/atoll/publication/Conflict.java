package dev.atoll.publication;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Two changes that cannot both stand, as a {@link ConflictResolver} sees them.
 *
 * @param table the table of the subscriber's change
 * @param base the subscriber's row before its change; null if there was none, or if a key is at stake
 * @param publisher the same row at the publisher; for {@link Kind#UNIQUE_KEY} the row that has the value, and for
 *     {@link Kind#FOREIGN_KEY} the child that stands in the way or the parent that is gone
 */
public record Conflict(
        Kind kind,
        String subscription,
        String table,
        @Nullable Map<String, @Nullable Object> base,
        Version publisher,
        Version subscriber) {

    public enum Kind {
        /** Both sides have changed a column, to different values. */
        UPDATE_UPDATE,
        /** One side has changed a row that the other has deleted. */
        UPDATE_DELETE,
        /** Both sides have inserted the key, with different values. */
        INSERT_INSERT,
        /** The subscriber has given a row a unique value that another row has at the publisher. */
        UNIQUE_KEY,
        /** One side has deleted a row to which the other has given a child. */
        FOREIGN_KEY
    }

    /**
     * A row as one side has it.
     *
     * @param row by column, whose name is in lower case unless it needs quotes; null if the row is deleted
     * @param time when it was changed, by the clock of the site where that was done
     * @param priority that of the subscription that changed it; {@link Integer#MAX_VALUE} for the publisher itself
     */
    public record Version(@Nullable Map<String, @Nullable Object> row, Instant time, int priority) {}
}
