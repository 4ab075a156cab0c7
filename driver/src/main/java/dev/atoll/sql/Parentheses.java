package dev.atoll.sql;

import dev.atoll.sql.Expr.Kind;
import dev.atoll.sql.Expr.Node;
import java.util.Set;

/** Decides where an operand needs parentheses to keep its meaning, whatever a rewrite has put there. */
final class Parentheses {
    /** Nodes whose words all stand between operands that are whole expressions. */
    private static final Set<String> ENCLOSING = Set.of("CASE", "CAST");

    private Parentheses() {}

    static boolean needed(Node parent, int index) {
        Expr operand = parent.operands().get(index);
        String before = parent.text().get(index);
        String after = parent.text().get(index + 1);
        if (operand instanceof Expr.Literal literal) {
            return literal.text().startsWith("-") && after.startsWith("::");
        }
        if (after.startsWith(".") || (after.startsWith("[") && operand instanceof Node)) {
            return !Trees.is(operand, Kind.PARENTHESES);
        }
        if (!(operand instanceof Node node) || isClosed(node)) {
            return false;
        }
        int outer = strength(parent);
        int inner = strength(node);
        if (outer == 0) {
            boolean delimited =
                    (before.endsWith("(") || before.endsWith(", ")) && (after.startsWith(")") || after.startsWith(","));
            return !delimited && !ENCLOSING.contains(parent.name());
        }
        return inner < outer || (inner == outer && !(index == 0 && parent.kind() == Kind.ARITHMETIC));
    }

    /** Whether an expression needs parentheses beside {@code AND}. */
    static boolean neededInConjunction(Expr expr) {
        return expr instanceof Node node && !isClosed(node) && strength(node) < 2;
    }

    /** Whether no neighbour can take a part of the node for its own operand. */
    private static boolean isClosed(Node node) {
        String first = node.text().get(0);
        String last = node.text().get(node.operands().size());
        return switch (node.kind()) {
            case PARENTHESES, AGGREGATE, DISTINCT_AGGREGATE, OTHER_AGGREGATE, WINDOW, PARTITION -> true;
            case CALL -> !first.isEmpty() || node.operands().isEmpty();
            case OTHER ->
                node.operands().isEmpty()
                        || node.name().equals("INTERVAL")
                        || (!node.name().isEmpty()
                                && !first.isEmpty()
                                && (last.endsWith(")") || last.endsWith("]") || last.endsWith("END")));
            default -> false;
        };
    }

    /** How tightly a standard operator binds in every dialect; 0 for any other node. */
    private static int strength(Node node) {
        return switch (node.kind()) {
            case OR -> 1;
            case AND -> 2;
            case NOT -> 3;
            case EXISTS -> node.name().isEmpty() ? 4 : 3;
            case COMPARISON, IN_LIST, IN_QUERY, BETWEEN, IS_NULL, LIKE -> 4;
            case ARITHMETIC -> node.name().equals("+") || node.name().equals("-") ? 5 : 6;
            default -> 0;
        };
    }
}
