package dev.atoll.catalog;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A predicate on one table's rows that Atoll can evaluate itself, in three-valued logic. */
public sealed interface Condition {
    Condition TRUE = new And(List.of());

    /**
     * The comparisons and other tests that this combines. Not a default method: with one, two threads could deadlock in
     * initialising this interface and {@link And}.
     */
    Stream<Condition> atoms();

    /** What an atom tests; null if it is opaque. */
    static @Nullable Term termOf(Condition atom) {
        if (atom instanceof Compare compare) {
            return compare.term();
        } else if (atom instanceof In in) {
            return in.term();
        }
        return atom instanceof IsNull isNull ? isNull.term() : null;
    }

    record And(List<Condition> operands) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return operands.stream().flatMap(Condition::atoms);
        }
    }

    record Or(List<Condition> operands) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return operands.stream().flatMap(Condition::atoms);
        }
    }

    record Not(Condition operand) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return operand.atoms();
        }
    }

    /** The value is as the user wrote or bound it; it need not have the term's type. */
    record Compare(Term term, Operator operator, @Nullable Object value) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return Stream.of(this);
        }
    }

    record In(Term term, List<@Nullable Object> values) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return Stream.of(this);
        }
    }

    record IsNull(Term term) implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return Stream.of(this);
        }
    }

    /** Part of a query's filter that Atoll does not understand: any row may or may not pass. Never in a layout. */
    record Opaque() implements Condition {
        @Override
        public Stream<Condition> atoms() {
            return Stream.of(this);
        }
    }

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
