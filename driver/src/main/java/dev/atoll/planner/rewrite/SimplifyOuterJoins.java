package dev.atoll.planner.rewrite;

import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a left join an inner join where a filter rejects the rows that it extends with NULLs. */
final class SimplifyOuterJoins {
    private SimplifyOuterJoins() {}

    static Region apply(Region region) {
        for (int i = 0; i < region.optional().size(); i++) {
            Region child = region.optional().get(i);
            Set<String> aliases = child.aliases();
            if (child.members().stream().allMatch(SimplifyOuterJoins::canMoveForward)
                    && region.conjuncts().stream().anyMatch(conjunct -> rejectsNull(conjunct, aliases))) {
                List<Region> optional = new ArrayList<>(region.optional());
                optional.remove(i);
                optional.addAll(i, child.optional());
                return apply(new Region(
                        Stream.concat(region.members().stream(), child.members().stream())
                                .toList(),
                        Stream.concat(region.conjuncts().stream(), child.conjuncts().stream())
                                .toList(),
                        optional));
            }
        }
        return region;
    }

    private static boolean canMoveForward(From member) {
        return member instanceof From.Scan
                || member instanceof From.CteRef
                || (member instanceof From.Derived derived && !derived.lateral());
    }

    private static boolean rejectsNull(Expr conjunct, Set<String> aliases) {
        if (!(Trees.unwrap(conjunct) instanceof Expr.Node node)) {
            return false;
        }
        List<Expr> operands = node.operands();
        return switch (node.kind()) {
            case COMPARISON, LIKE -> operands.stream().anyMatch(operand -> isNullWith(operand, aliases));
            case IN_LIST, IN_QUERY -> node.name().isEmpty() && isNullWith(operands.get(0), aliases);
            case BETWEEN -> isNullWith(operands.get(0), aliases);
            case IS_NULL -> !node.name().isEmpty() && isNullWith(operands.get(0), aliases);
            case AND -> operands.stream().anyMatch(operand -> rejectsNull(operand, aliases));
            case OR -> operands.stream().allMatch(operand -> rejectsNull(operand, aliases));
            default -> false;
        };
    }

    private static boolean isNullWith(Expr expr, Set<String> aliases) {
        if (Trees.is(expr, Expr.Kind.ARITHMETIC) || Trees.is(expr, Expr.Kind.PARENTHESES)) {
            return Trees.children(expr).stream().anyMatch(operand -> isNullWith(operand, aliases));
        }
        return expr instanceof Expr.ColumnRef column && aliases.contains(column.source());
    }
}
