package dev.atoll.plan;

import java.util.List;

/**
 * How the driver makes one result of the last step's: it merges them if they are sorted and else concatenates them,
 * then skips and limits.
 */
public record Gather(List<Key> order, long offset, long limit) {
    public static final Gather ALL = new Gather(List.of(), 0, Long.MAX_VALUE);

    /** A column, counted from 0, of a type that the driver compares exactly as the dialect does. */
    public record Key(int column, boolean descending, boolean nullsFirst) {}
}
