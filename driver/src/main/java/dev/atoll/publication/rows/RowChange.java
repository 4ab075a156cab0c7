package dev.atoll.publication.rows;

import org.jspecify.annotations.Nullable;

/**
 * What is to become of one row.
 *
 * @param table the position of its table among those of the subscription
 * @param values the whole row or, for a deletion, its key
 * @param time when it was made, in microseconds since 1970; 0 where that does not matter
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared; a copy of each row would double the cost of forwarding.
public record RowChange(int table, Kind kind, @Nullable Object[] values, long time) {
    /** The order is a stored format. */
    public enum Kind {
        /** The row is known not to exist. */
        INSERT,
        /** In a queue the row may also be new. */
        UPDATE,
        DELETE
    }

    public static RowChange deletion(int table, RowKey key, long time) {
        return new RowChange(table, Kind.DELETE, key.values(), time);
    }

    public boolean deletes() {
        return kind == Kind.DELETE;
    }

    public RowKey key(TableRows rows) {
        return deletes() ? new RowKey(values) : rows.keyOf(values);
    }
}
