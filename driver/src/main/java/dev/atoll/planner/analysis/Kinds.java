package dev.atoll.planner.analysis;

import dev.atoll.catalog.ColumnType;
import dev.atoll.sql.Contents;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The little that planning must know of an expression's type before any site has described it. */
public final class Kinds {
    private Kinds() {}

    /** Whether the value is certainly a number: integer, decimal or floating. */
    public static boolean isNumber(Expr expr, Facts facts) {
        return isMadeOfNumbers(expr, facts, true);
    }

    /** Whether it is certainly an integer or a decimal, and calculated without division. */
    public static boolean isExactNumber(Expr expr, Facts facts) {
        return isMadeOfNumbers(expr, facts, false);
    }

    private static boolean isMadeOfNumbers(Expr expr, Facts facts, boolean approximate) {
        if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof Long
                    || literal.value() instanceof BigDecimal
                    || (approximate && literal.value() instanceof Number);
        }
        if (expr instanceof Expr.Node node) {
            if (Trees.isAggregate(node) && node.name().equals("COUNT")) {
                return true;
            }
            boolean numeric = switch (node.kind()) {
                case PARENTHESES -> true;
                case ARITHMETIC -> approximate || !node.name().equals("/");
                case AGGREGATE, DISTINCT_AGGREGATE ->
                    Set.of("SUM", "MIN", "MAX").contains(node.name())
                            || (approximate && node.name().equals("AVG"));
                case CALL -> Set.of("ABS", "COALESCE").contains(node.name());
                default -> false;
            };
            return numeric && node.operands().stream().allMatch(part -> isMadeOfNumbers(part, facts, approximate));
        }
        ColumnType type = facts.type(expr);
        return type != null && (type.isExactNumber() || (approximate && type.kind() == ColumnType.Kind.DOUBLE));
    }

    /** The type of a column, or of its minimum or maximum, which compares in the same way. */
    public static @Nullable ColumnType ofColumnOrExtreme(Expr expr, Facts facts) {
        if (expr instanceof Expr.Node node
                && node.kind() == Expr.Kind.AGGREGATE
                && Set.of("MIN", "MAX").contains(node.name())) {
            return facts.type(node.operands().get(0));
        }
        return facts.type(expr);
    }

    /** Whether a division or an average is part of the expression. */
    public static boolean hasQuotient(Expr expr) {
        return Contents.of(expr).exprs().stream()
                .anyMatch(part -> part instanceof Expr.Node node
                        && (node.name().equals("/") || node.name().equals("AVG")));
    }

    /** Whether a quotient leaves the query unrounded, as it does from one block without groups, but not from a union. */
    public static boolean givesQuotient(Query query) {
        return query instanceof Query.Select block
                && block.grouping().keys().isEmpty()
                && block.items().stream().anyMatch(item -> hasQuotient(item.expr()));
    }

    /** Whether some block has a {@link #isRow row} as an item, so that only a last step may evaluate it. */
    public static boolean selectsRow(Contents contents) {
        return contents.queries().stream()
                .anyMatch(query -> query instanceof Query.Select block
                        && block.items().stream().anyMatch(item -> isRow(item.expr())));
    }

    /** A row value such as {@code (a, b)}, which no DBMS can send as one column. */
    public static boolean isRow(Expr expr) {
        return Trees.unwrap(expr) instanceof Expr.Node node && node.name().equals("ROW");
    }
}
