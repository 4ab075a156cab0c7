package dev.atoll.catalog;

import dev.atoll.catalog.Condition.Operator;
import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random rows, conditions and layouts over {@link Samples#COLUMNS}, and the plainest way to evaluate a condition. */
final class RandomLayouts {
    private static final List<String> NAMES =
            Samples.COLUMNS.stream().map(Column::name).toList();

    private final Random random;

    RandomLayouts(long seed) {
        random = new Random(seed);
    }

    @Nullable
    Object[] row() {
        @Nullable Object[] row = new Object[NAMES.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = i > 0 && random.nextInt(8) == 0 ? null : value(NAMES.get(i));
        }
        return row;
    }

    Layout layout(int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(8);
        if (kind == 0) {
            return Samples.at();
        }
        List<Layout> parts = Stream.generate(() -> layout(depth - 1))
                .limit(2 + random.nextInt(3))
                .toList();
        if (kind == 1) {
            return new Layout.ByColumns(parts);
        } else if (kind < 5) {
            return new Layout.ByHash(
                    Stream.generate(this::column)
                            .limit(1 + random.nextInt(2))
                            .distinct()
                            .toList(),
                    parts);
        }
        List<Condition> predicates = new ArrayList<>(
                Stream.generate(() -> condition(2)).limit(parts.size() - 1).toList());
        predicates.add(random.nextBoolean() ? Condition.TRUE : condition(1));
        return new Layout.ByRows(predicates, parts);
    }

    Condition condition(int depth) {
        int kind = random.nextInt(depth == 0 ? 6 : 12);
        if (kind >= 6) {
            List<Condition> operands = Stream.generate(() -> condition(depth - 1))
                    .limit(1 + random.nextInt(3))
                    .toList();
            return kind == 6
                    ? new Condition.Not(operands.get(0))
                    : kind < 9 ? new Condition.Or(operands) : new Condition.And(operands);
        }
        Term term = term();
        return switch (kind) {
            case 0 -> new Condition.IsNull(term);
            case 1 -> new Condition.In(term, Arrays.asList(constant(term), constant(term), constant(term)));
            case 2, 3 -> new Condition.Compare(term, Operator.EQUAL, constant(term));
            default ->
                new Condition.Compare(
                        term, List.of(Operator.values()).get(random.nextInt(Operator.values().length)), constant(term));
        };
    }

    /** Mostly id, so that conditions and layouts often meet. */
    String column() {
        return random.nextBoolean() ? "id" : NAMES.get(random.nextInt(NAMES.size()));
    }

    private Term term() {
        String column = column();
        if (column.equals("day") && random.nextBoolean()) {
            return new Term(column, random.nextBoolean() ? Transform.YEAR : Transform.MONTH, 0);
        }
        return column.equals("id") && random.nextInt(4) == 0
                ? new Term(column, Transform.MOD, 2 + random.nextInt(2))
                : Term.of(column);
    }

    private @Nullable Object constant(Term term) {
        if (random.nextInt(20) == 0) {
            return null;
        }
        return term.column().equals("id") && random.nextInt(5) == 0 ? value("b") : apply(term, value(term.column()));
    }

    private Object value(String column) {
        return switch (column) {
            case "b" -> BigDecimal.valueOf(5L * (random.nextInt(9) - 4), 1);
            case "name" -> List.of("a", "A", "b", "B", "ab", "").get(random.nextInt(6));
            case "day" -> LocalDate.of(2019 + random.nextInt(2), 12, 30).plusDays(random.nextInt(4));
            default -> (long) random.nextInt(9) - 4;
        };
    }

    private static @Nullable Object apply(Term term, @Nullable Object value) {
        return value == null
                ? null
                : switch (term.transform()) {
                    case NONE -> value;
                    case MOD -> (Long) value % term.argument();
                    case YEAR -> (long) ((LocalDate) value).getYear();
                    case MONTH -> (long) ((LocalDate) value).getMonthValue();
                };
    }

    static boolean passes(Condition condition, @Nullable Object[] row) {
        return truth(condition, row) > 0;
    }

    /** 1 for true, -1 for false, 0 for unknown. */
    private static int truth(Condition condition, @Nullable Object[] row) {
        if (condition instanceof Condition.And and) {
            return and.operands().stream()
                    .mapToInt(operand -> truth(operand, row))
                    .min()
                    .orElse(1);
        } else if (condition instanceof Condition.Or or) {
            return or.operands().stream()
                    .mapToInt(operand -> truth(operand, row))
                    .max()
                    .orElse(-1);
        } else if (condition instanceof Condition.Not not) {
            return -truth(not.operand(), row);
        } else if (condition instanceof Condition.In in) {
            return in.values().stream()
                    .mapToInt(value -> truth(new Condition.Compare(in.term(), Operator.EQUAL, value), row))
                    .max()
                    .orElseThrow();
        }
        Term term = Objects.requireNonNull(Condition.termOf(condition));
        Object value = apply(term, row[NAMES.indexOf(term.column())]);
        if (!(condition instanceof Condition.Compare compare)) {
            return value == null ? 1 : -1;
        }
        Object constant = compare.value();
        if (value == null || constant == null) {
            return 0;
        }
        int order = value instanceof Number
                ? new BigDecimal(value.toString()).compareTo(new BigDecimal(constant.toString()))
                : value.toString().compareToIgnoreCase(constant.toString());
        boolean holds = switch (compare.operator()) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
        return holds ? 1 : -1;
    }
}
