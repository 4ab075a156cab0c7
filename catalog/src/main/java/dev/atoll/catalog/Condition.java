package dev.atoll.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A predicate on one table's rows that Atoll can evaluate itself, in three-valued logic. */
public sealed interface Condition {
    Condition TRUE = new And(List.of());

    record And(List<Condition> operands) implements Condition {}

    record Or(List<Condition> operands) implements Condition {}

    record Not(Condition operand) implements Condition {}

    /** The value is as the user wrote or bound it; it need not have the term's type. */
    record Compare(Term term, Operator operator, @Nullable Object value) implements Condition {}

    record In(Term term, List<@Nullable Object> values) implements Condition {}

    record IsNull(Term term) implements Condition {}

    /** Part of a query's filter that Atoll does not understand: any row may or may not pass. Never in a layout. */
    record Opaque() implements Condition {}

    /** A column, or a simple function of one. Only {@code MOD} uses the argument. */
    record Term(String column, Transform transform, long argument) {
        public static Term of(String column) {
            return new Term(column, Transform.NONE, 0);
        }
    }

    enum Transform {
        NONE,
        MOD,
        YEAR,
        MONTH
    }

    enum Operator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }
}
