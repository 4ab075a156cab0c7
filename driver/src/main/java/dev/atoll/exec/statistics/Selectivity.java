package dev.atoll.exec.statistics;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Condition.Operator;
import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import dev.atoll.catalog.Constants;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Table;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Estimates the share of a fragment's rows that pass a condition. Columns are taken to be independent. */
final class Selectivity {
    private static final double UNKNOWN = 1.0 / 3;
    private static final int MONTHS = 12;

    /** A longer {@code IN} list is judged by its first values. */
    private static final int LISTED = 100;

    private final Dbms dialect;
    private final Table table;
    private final FragmentFigures figures;

    /** The positions that some comparisons leave to one column. */
    private record Range(String column, double low, boolean withLow, double high, boolean withHigh) {
        Range intersect(Range other) {
            Range lower = other.low > low || (other.low == low && !other.withLow) ? other : this;
            Range upper = other.high < high || (other.high == high && !other.withHigh) ? other : this;
            return new Range(column, lower.low, lower.withLow, upper.high, upper.withHigh);
        }
    }

    Selectivity(Dbms dialect, Table table, FragmentFigures figures) {
        this.dialect = dialect;
        this.table = table;
        this.figures = figures;
    }

    double of(Condition condition) {
        return Math.max(0, Math.min(1, estimate(condition)));
    }

    private double estimate(Condition condition) {
        if (condition instanceof Condition.Or or) {
            // Alternatives for one column seldom overlap.
            return onlyColumn(or) != null
                    ? or.operands().stream().mapToDouble(this::of).sum()
                    : 1
                            - or.operands().stream()
                                    .mapToDouble(operand -> 1 - of(operand))
                                    .reduce(1, (a, b) -> a * b);
        } else if (condition instanceof Condition.Not not) {
            String column = not.atoms().anyMatch(Condition.IsNull.class::isInstance) ? null : onlyColumn(not);
            return (column == null ? 1 : present(column)) - of(not.operand());
        } else if (condition instanceof Condition.IsNull isNull) {
            return 1 - present(isNull.term().column());
        } else if (condition instanceof Condition.In in) {
            List<Object> values =
                    in.values().stream().filter(Objects::nonNull).distinct().toList();
            double first = values.stream()
                    .limit(LISTED)
                    .mapToDouble(value -> of(new Condition.Compare(in.term(), Operator.EQUAL, value)))
                    .sum();
            return Math.min(present(in.term().column()), first * Math.max(1, values.size() / (double) LISTED));
        }
        Map<String, Range> ranges = new HashMap<>();
        double share = conjunction(condition, ranges);
        for (Range range : ranges.values()) {
            Distribution values = figures.distribution(range.column());
            share *= present(range.column())
                    * (values == null
                            ? UNKNOWN
                            : values.between(range.low(), range.withLow(), range.high(), range.withHigh()));
        }
        return share;
    }

    /** The share that passes all but the ranges, which are collected: the two ends of one are far from independent. */
    private double conjunction(Condition condition, Map<String, Range> ranges) {
        if (condition instanceof Condition.And and) {
            return and.operands().stream()
                    .mapToDouble(operand -> conjunction(operand, ranges))
                    .reduce(1, (a, b) -> a * b);
        }
        if (!(condition instanceof Condition.Compare compare)) {
            return condition instanceof Condition.Opaque ? UNKNOWN : of(condition);
        }
        Term term = compare.term();
        Object constant = compare.value();
        if (constant == null) {
            return 0;
        } else if (compare.operator() == Operator.NOT_EQUAL) {
            return Math.max(0, present(term.column()) - of(new Condition.Compare(term, Operator.EQUAL, constant)));
        }
        Range range = range(term, compare.operator(), constant);
        if (range != null) {
            ranges.merge(term.column(), range, Range::intersect);
            return 1;
        }
        return present(term.column()) * (compare.operator() == Operator.EQUAL ? equalTo(term, constant) : UNKNOWN);
    }

    private double equalTo(Term term, Object constant) {
        if (term.transform() != Transform.NONE) {
            return 1.0 / (term.transform() == Transform.MOD ? Math.max(1, Math.abs((double) term.argument())) : MONTHS);
        }
        double distinct = figures.column(term.column()).distinct();
        // In a column of nearly unique values, none stands out.
        Distribution values = distinct > 0.9 * figures.rows() ? null : figures.distribution(term.column());
        return values == null ? 1 / distinct : values.equalTo(convert(term, constant));
    }

    private @Nullable Range range(Term term, Operator operator, Object constant) {
        if (table.indexOf(term.column()) < 0
                || !Distribution.isOrdered(table.column(term.column()).type())) {
            return null;
        }
        double from = Double.NaN;
        double to = Double.NaN;
        if (term.transform() == Transform.YEAR
                && constant instanceof Number year
                && Math.abs(year.doubleValue()) < 10_000) {
            from = Distribution.position(LocalDate.of(year.intValue(), 1, 1));
            to = Math.nextDown(Distribution.position(LocalDate.of(year.intValue() + 1, 1, 1)));
        } else if (term.transform() == Transform.NONE && operator != Operator.EQUAL) {
            from = Distribution.position(convert(term, constant));
            to = from;
        }
        if (Double.isNaN(from)) {
            return null;
        }
        double far = Double.POSITIVE_INFINITY;
        return switch (operator) {
            case LESS -> new Range(term.column(), -far, true, from, false);
            case LESS_OR_EQUAL -> new Range(term.column(), -far, true, to, true);
            case GREATER -> new Range(term.column(), to, false, far, true);
            case GREATER_OR_EQUAL -> new Range(term.column(), from, true, far, true);
            case EQUAL, NOT_EQUAL -> new Range(term.column(), from, true, to, true);
        };
    }

    private Object convert(Term term, Object constant) {
        return Objects.requireNonNullElse(
                Constants.convert(dialect, table.column(term.column()).type(), constant), constant);
    }

    private double present(String column) {
        return 1 - figures.column(column).nullFraction();
    }

    private static @Nullable String onlyColumn(Condition condition) {
        List<String> columns = condition
                .atoms()
                .map(Condition::termOf)
                .map(term -> term == null ? "" : term.column())
                .distinct()
                .toList();
        return columns.size() == 1 && !columns.get(0).isEmpty() ? columns.get(0) : null;
    }
}
