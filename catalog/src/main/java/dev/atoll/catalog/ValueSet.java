package dev.atoll.catalog;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of values of one dimension: ranges, and perhaps null.
 *
 * @param below whether it has the values below the first cut
 * @param cuts ascending; membership flips at each
 */
record ValueSet(Dimension dimension, boolean nulls, boolean below, List<Cut> cuts) {
    /** The gap just before or just after a value. */
    record Cut(Object value, boolean after) {}

    static ValueSet none(Dimension dimension) {
        return new ValueSet(dimension, false, false, List.of());
    }

    /** The set of one value, or of null. */
    static ValueSet of(Dimension dimension, @Nullable Object value) {
        if (value == null) {
            return new ValueSet(dimension, true, false, List.of());
        }
        Cut from = cut(dimension, value, false);
        Cut to = cut(dimension, value, true);
        return from.equals(to) ? none(dimension) : new ValueSet(dimension, false, false, List.of(from, to));
    }

    static ValueSet lessThan(Dimension dimension, Object value, boolean orEqual) {
        return new ValueSet(dimension, false, true, List.of(cut(dimension, value, orEqual)));
    }

    /** Merges halves, so that a long {@code IN} list takes n log n steps. */
    static ValueSet union(Dimension dimension, List<ValueSet> sets) {
        if (sets.size() <= 1) {
            return sets.isEmpty() ? none(dimension) : sets.get(0);
        }
        int half = sets.size() / 2;
        ValueSet left = union(dimension, sets.subList(0, half));
        ValueSet right = union(dimension, sets.subList(half, sets.size()));
        return left.complement().intersect(right.complement()).complement();
    }

    /** Between two neighbouring whole numbers, or days, there is only one gap: the one before the greater. */
    private static Cut cut(Dimension dimension, Object value, boolean after) {
        if (dimension.whole()) {
            if (value instanceof Long whole && whole != Long.MAX_VALUE) {
                return new Cut(after ? whole + 1 : whole, false);
            }
            BigDecimal number = Dimension.decimal(value);
            BigDecimal next = after
                    ? number.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE)
                    : number.setScale(0, RoundingMode.CEILING);
            return new Cut(Objects.requireNonNull(dimension.constant(next)), false);
        }
        // MySQL can store a day 0, between two months.
        if (after && value instanceof LocalDate date && dimension.dialect() != Dbms.MYSQL) {
            return new Cut(date.plusDays(1), false);
        }
        return new Cut(value, after);
    }

    boolean isEmpty() {
        return !nulls && !below && cuts.isEmpty();
    }

    ValueSet complement() {
        return new ValueSet(dimension, !nulls, !below, cuts);
    }

    /** The values for which a comparison is false, given those for which it is true. */
    ValueSet others() {
        return new ValueSet(dimension, false, !below, cuts);
    }

    ValueSet intersect(ValueSet other) {
        List<Cut> result = new ArrayList<>();
        boolean inThis = below;
        boolean inOther = other.below;
        int i = 0;
        int j = 0;
        while ((i < cuts.size() || inThis)
                && (j < other.cuts.size() || inOther)
                && i + j < cuts.size() + other.cuts.size()) {
            int order = i == cuts.size() ? 1 : j == other.cuts.size() ? -1 : compare(cuts.get(i), other.cuts.get(j));
            Cut cut = order <= 0 ? cuts.get(i) : other.cuts.get(j);
            boolean inBoth = inThis && inOther;
            if (order <= 0) {
                inThis = !inThis;
                i++;
            }
            if (order >= 0) {
                inOther = !inOther;
                j++;
            }
            if (inBoth != (inThis && inOther)) {
                result.add(cut);
            }
        }
        return new ValueSet(dimension, nulls && other.nulls, below && other.below, result);
    }

    boolean contains(@Nullable Object value) {
        return value == null ? nulls : below ^ (cutsBefore(cuts, value) % 2 == 1);
    }

    /** How many of the ascending cuts lie before the value. */
    int cutsBefore(List<Cut> ascending, Object value) {
        int found = Collections.binarySearch(ascending, new Cut(value, false), this::compare);
        return found >= 0 ? found + 1 : -found - 1;
    }

    int compare(Cut left, Cut right) {
        int order = dimension.compare(left.value(), right.value());
        return order != 0 ? order : Boolean.compare(left.after(), right.after());
    }

    /** All the members; null if ranges would contribute more than the limit, or cannot be listed. */
    @Nullable
    List<@Nullable Object> members(int limit) {
        if (below || cuts.size() % 2 == 1) {
            return null;
        }
        List<@Nullable Object> members = new ArrayList<>();
        int most = limit + cuts.size() / 2;
        for (int i = 0; i < cuts.size(); i += 2) {
            Object from = cuts.get(i).value();
            Object to = cuts.get(i + 1).value();
            if (dimension.compare(from, to) == 0) {
                members.add(from);
            } else if (dimension.whole() && from instanceof Long first && to instanceof Long end) {
                for (long value = first; value < end && members.size() <= most; value++) {
                    members.add(value);
                }
            } else if (from instanceof LocalDate first
                    && to instanceof LocalDate end
                    && dimension.dialect() != Dbms.MYSQL) {
                first.datesUntil(end).limit(most + 1L).forEach(members::add);
            } else {
                return null;
            }
            if (members.size() > most) {
                return null;
            }
        }
        if (nulls) {
            members.add(null);
        }
        return members;
    }
}
