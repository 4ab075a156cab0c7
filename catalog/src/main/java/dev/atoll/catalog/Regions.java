package dev.atoll.catalog;

import dev.atoll.catalog.Condition.Operator;
import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates conditions to regions. What it does not understand becomes "all rows", which pruning can always afford. */
final class Regions {
    private final Function<Term, @Nullable Dimension> dimensions;
    private @Nullable Condition doubt;

    /** The function is never asked for {@code YEAR}, which is a range of its column. */
    Regions(Function<Term, @Nullable Dimension> dimensions) {
        this.dimensions = dimensions;
    }

    /** A part that was not understood; if there was none, the regions so far are exact. */
    @Nullable
    Condition doubt() {
        return doubt;
    }

    /** At least the rows for which the condition has this truth value. A row with UNKNOWN has neither. */
    Region where(Condition condition, boolean truth) {
        if (condition instanceof Condition.Not not) {
            return where(not.operand(), !truth);
        } else if (condition instanceof Condition.And and) {
            return combine(and.operands(), truth, truth);
        } else if (condition instanceof Condition.Or or) {
            return combine(or.operands(), truth, !truth);
        }
        ValueSet values = null;
        if (condition instanceof Condition.Compare compare) {
            values = compare(compare.term(), compare.operator(), Collections.singletonList(compare.value()), truth);
        } else if (condition instanceof Condition.In in) {
            values = in.values().isEmpty() ? null : compare(in.term(), Operator.EQUAL, in.values(), truth);
        } else if (condition instanceof Condition.IsNull isNull) {
            values = isNull(isNull.term(), truth);
        }
        if (values == null) {
            doubt = condition;
            return Region.ALL;
        }
        return new Region.Within(values);
    }

    private Region combine(List<Condition> operands, boolean truth, boolean all) {
        List<Region> regions =
                operands.stream().map(operand -> where(operand, truth)).toList();
        return all ? Region.intersection(regions) : Region.union(regions);
    }

    private @Nullable Dimension dimension(Term term) {
        Dimension dimension = dimensions.apply(term.transform() == Transform.YEAR ? Term.of(term.column()) : term);
        if (dimension == null) {
            return null;
        }
        ColumnType type = dimension.column().type();
        boolean applies = switch (term.transform()) {
            case NONE -> true;
            case MOD ->
                term.argument() != 0
                        && (type.kind() == ColumnType.Kind.INTEGER || (type.isExactNumber() && type.scale() == 0));
            case YEAR, MONTH -> type.kind() == ColumnType.Kind.DATE || type.kind() == ColumnType.Kind.TIMESTAMP;
        };
        return applies ? dimension : null;
    }

    private @Nullable ValueSet isNull(Term term, boolean truth) {
        Dimension dimension = dimension(term);
        if (dimension == null || mayTakeZeroDateForNull(dimension, term)) {
            return null;
        }
        ValueSet nulls = ValueSet.of(dimension, null);
        return truth ? nulls : nulls.complement();
    }

    private static boolean mayTakeZeroDateForNull(Dimension dimension, Term term) {
        ColumnType.Kind kind = dimension.column().type().kind();
        return dimension.dialect() == Dbms.MYSQL
                && (kind == ColumnType.Kind.DATE || kind == ColumnType.Kind.TIMESTAMP)
                && (!dimension.column().nullable() || term.transform() != Transform.NONE);
    }

    /** The values for which the comparison with any of the constants has this truth value. */
    private @Nullable ValueSet compare(Term term, Operator operator, List<@Nullable Object> constants, boolean truth) {
        Dimension dimension = dimension(term);
        if (dimension == null || mixesFloatingPoint(constants)) {
            return null;
        }
        if (dimension.type().isText()) {
            if (!dimension.sorted() && operator != Operator.EQUAL && operator != Operator.NOT_EQUAL) {
                return null;
            }
            dimension.collations().prefetch(dimension.type(), Placement.texts(constants));
        }
        List<ValueSet> matches = new ArrayList<>();
        for (Object constant : constants) {
            if (constant != null) {
                ValueSet match = compare(dimension, term, operator, constant);
                if (match == null) {
                    return null;
                }
                matches.add(match);
            }
        }
        if (truth) {
            return ValueSet.union(dimension, matches);
        }
        // Beside a NULL, what is not true is unknown, and never false.
        return matches.size() < constants.size()
                ? ValueSet.none(dimension)
                : ValueSet.union(dimension, matches).others();
    }

    /** One floating-point number in a list can make the DBMS round all the others. */
    private static boolean mixesFloatingPoint(List<@Nullable Object> constants) {
        return constants.stream().anyMatch(constant -> constant instanceof Double || constant instanceof Float)
                && constants.stream()
                                .filter(Objects::nonNull)
                                .map(Object::getClass)
                                .distinct()
                                .count()
                        > 1;
    }

    private static @Nullable ValueSet compare(Dimension dimension, Term term, Operator operator, Object constant) {
        boolean year = term.transform() == Transform.YEAR;
        Object value = year ? newYear(dimension, constant, 0) : dimension.constant(constant);
        Object end = year ? newYear(dimension, constant, 1) : value;
        if (value == null || end == null) {
            return null;
        }
        ValueSet less = ValueSet.lessThan(dimension, value, false);
        ValueSet atMost = ValueSet.lessThan(dimension, end, !year);
        return switch (operator) {
            case EQUAL -> atMost.intersect(less.others());
            case NOT_EQUAL -> atMost.intersect(less.others()).others();
            case LESS -> less;
            case LESS_OR_EQUAL -> atMost;
            case GREATER -> atMost.others();
            case GREATER_OR_EQUAL -> less.others();
        };
    }

    private static @Nullable Object newYear(Dimension dimension, Object constant, int later) {
        // MySQL takes the 24 in YEAR(d) = 24 for 2024.
        if (!(Dimension.normalize(dimension.type(), constant, dimension.collations()) instanceof Long year)
                || constant instanceof Boolean
                || year < 100
                || !Constants.ordinary(year)) {
            return null;
        }
        return dimension.constant(LocalDate.of(year.intValue() + later, 1, 1));
    }
}
