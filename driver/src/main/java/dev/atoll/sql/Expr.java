package dev.atoll.sql;

import dev.atoll.plan.Arguments;
import dev.atoll.plan.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression. Atoll never evaluates one: it keeps the user's text, and knows only where the columns,
 * parameters and subqueries are, and the shape of those operators that planning needs.
 */
public sealed interface Expr {
    /** A column, by its stored name, of the {@link From.Source} with this alias in this or an enclosing query. */
    record ColumnRef(String source, String name) implements Expr {}

    /** A column of the result, counted from 0. Only in the {@code ORDER BY} of a set operation or {@code VALUES}. */
    record Position(int index) implements Expr {}

    /** A question mark, counted from 0 in the statement's text. */
    record Parameter(int index) implements Expr {}

    /** A number with its sign, a string, a boolean, NULL, or a date or time, with its value as for {@link Arguments}. */
    record Literal(String text, @Nullable Object value) implements Expr {}

    /** SQL that the planner supplies. It is printed as it is, so it must need no parentheses. */
    record Embedded(Sql sql) implements Expr {}

    /** A query in parentheses. */
    record Subquery(Query query) implements Expr {}

    /**
     * Anything else, written as {@code text[0] operands[0] text[1] ... text[n]}. Equal expressions are equal records,
     * whatever their spacing and the case of their keywords.
     *
     * @param name the operator, or the function in upper case; otherwise empty
     */
    record Node(Kind kind, String name, List<String> text, List<Expr> operands) implements Expr {
        public Node withOperands(List<Expr> replaced) {
            return new Node(kind, name, text, replaced);
        }
    }

    /** What a node is. A negated form such as {@code NOT IN} or {@code IS NOT NULL} has the name {@code NOT}. */
    enum Kind {
        /** Any number of operands. */
        AND,
        /** Any number of operands. */
        OR,
        NOT,
        PARENTHESES,
        /** Named {@code = <> < <= > >=}. */
        COMPARISON,
        /** The value, then the items. */
        IN_LIST,
        /** The value, then a {@link Subquery}. */
        IN_QUERY,
        /** One {@link Subquery}. */
        EXISTS,
        /** The value and its two bounds. */
        BETWEEN,
        IS_NULL,
        /** The value and the pattern, with no {@code ESCAPE}. */
        LIKE,
        /** Two operands; named {@code + - * / %}. */
        ARITHMETIC,
        /** A scalar function, whose operands are its arguments. {@code EXTRACT(YEAR FROM d)} is named {@code YEAR}. */
        CALL,
        /** {@code f(arguments)} or {@code COUNT(*)}, which has no operands. */
        AGGREGATE,
        /** {@code f(DISTINCT arguments)}. */
        DISTINCT_AGGREGATE,
        /** An aggregate with {@code FILTER}, {@code ORDER BY}, {@code WITHIN GROUP} or the like. */
        OTHER_AGGREGATE,
        /** A call with {@code OVER}. Its own arguments are direct operands, as is its {@link #PARTITION}, if any. */
        WINDOW,
        /** The expressions after {@code PARTITION BY}. */
        PARTITION,
        OTHER
    }
}
