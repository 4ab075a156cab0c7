package dev.atoll.catalog;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the first of many sets of one dimension that has a value, by binary search. */
final class RangeIndex {
    private final ValueSet order;
    private final List<ValueSet.Cut> cuts;
    /** For each range between cuts, the first set that has it, or -1. */
    private final int[] owners;

    private int nullOwner = -1;

    RangeIndex(Dimension dimension, List<ValueSet> sets) {
        order = ValueSet.none(dimension);
        Set<ValueSet.Cut> ascending = new TreeSet<>(order::compare);
        sets.forEach(set -> ascending.addAll(set.cuts()));
        cuts = List.copyOf(ascending);
        owners = new int[cuts.size() + 1];
        Arrays.fill(owners, -1);
        // Last to first, so that the first set wins.
        for (int i = sets.size() - 1; i >= 0; i--) {
            assign(sets.get(i), i);
        }
    }

    private void assign(ValueSet set, int owner) {
        if (set.nulls()) {
            nullOwner = owner;
        }
        boolean inside = set.below();
        int from = 0;
        for (ValueSet.Cut cut : set.cuts()) {
            int to = Collections.binarySearch(cuts, cut, order::compare) + 1;
            if (inside) {
                Arrays.fill(owners, from, to, owner);
            }
            inside = !inside;
            from = to;
        }
        if (inside) {
            Arrays.fill(owners, from, owners.length, owner);
        }
    }

    /** -1 if no set has the value. */
    int find(@Nullable Object value) {
        return value == null ? nullOwner : owners[order.cutsBefore(cuts, value)];
    }
}
