package dev.atoll.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the driver makes one result of the last step's: it merges them if they are sorted and else concatenates them,
 * then skips and limits.
 *
 * @param skipped the step, if any, that counts the rows of the offset which the sites leave out
 */
public record Gather(
        List<Key> order, long offset, long limit, @Nullable Integer skipped) {
    public static final Gather ALL = new Gather(List.of(), 0, Long.MAX_VALUE, null);

    public Gather skippedBy(int step) {
        return new Gather(order, offset, limit, step);
    }

    public Gather withOffset(long remaining) {
        return new Gather(order, remaining, limit, null);
    }

    /** A column, counted from 0, of a type that the driver compares exactly as the dialect does. */
    public record Key(int column, boolean descending, boolean nullsFirst) {}
}
