package dev.atoll.planner.analysis;

import dev.atoll.catalog.ColumnType;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Trees;
import java.util.Set;

/** Tells which expressions are safe to evaluate for rows that the query would never have evaluated them for. */
public final class Failures {
    /** Functions and forms that have a value for any operands of the right types. */
    private static final Set<String> TOTAL =
            Set.of("CASE", "COALESCE", "IFNULL", "NULLIF", "IF", "YEAR", "MONTH", "DAY", "LOWER", "UPPER");

    private Failures() {}

    /** Whether some row's values might raise an error, as in a cast, a division or an integer overflow. */
    public static boolean canFail(Expr expr, Facts facts) {
        return Trees.parts(expr).stream().anyMatch(part -> part instanceof Expr.Node node && !isTotal(node, facts));
    }

    private static boolean isTotal(Expr.Node node, Facts facts) {
        return switch (node.kind()) {
            case AND, OR, NOT, PARENTHESES, COMPARISON, IN_LIST, BETWEEN, IS_NULL, LIKE -> true;
            case ARITHMETIC ->
                Set.of("/", "%").contains(node.name())
                        ? node.operands().get(1) instanceof Expr.Literal divisor
                                && divisor.value() instanceof Number number
                                && number.doubleValue() > 0
                        : Blocks.isConstant(node) || isDecimal(node, facts);
            default -> TOTAL.contains(node.name()) || Blocks.isConstant(node);
        };
    }

    /** Decimal arithmetic widens its result, where integers overflow. */
    private static boolean isDecimal(Expr expr, Facts facts) {
        if (Trees.is(expr, Expr.Kind.ARITHMETIC) || Trees.is(expr, Expr.Kind.PARENTHESES)) {
            return Trees.children(expr).stream().anyMatch(operand -> isDecimal(operand, facts));
        }
        ColumnType type = facts.type(expr);
        return type != null && type.kind() == ColumnType.Kind.DECIMAL;
    }
}
