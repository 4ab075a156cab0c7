package dev.atoll.planner;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import org.jspecify.annotations.Nullable;

/** What the planner knows about the data. Every figure is a guess that may be out of date, and none is ever missing. */
public interface Estimates {
    FragmentStatistics of(Table table, Fragment fragment);

    /** The figures of one fragment. */
    interface FragmentStatistics {
        /** At least 1. */
        double rows();

        ColumnStatistics column(String name);

        /** The share of the rows, from 0 to 1, for which the condition is true. Opaque parts get a fixed guess. */
        double selectivity(Condition condition);
    }

    /**
     * The figures of one column in one fragment.
     *
     * @param distinct values other than null; at least 1
     * @param width average bytes of a value
     * @param min roughly the least value, in the class of the column's kind; null if not known
     */
    record ColumnStatistics(
            double distinct,
            double nullFraction,
            double width,
            @Nullable Object min,
            @Nullable Object max) {}
}
