package dev.atoll.planner.rewrite;

import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Queries;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a grouped query valid without its tables' keys. {@code SELECT c.name FROM customer c GROUP BY c.id} is valid
 * only because {@code id} is the primary key, which shipped rows and unions of fragments do not have.
 */
final class CompleteGrouping {
    private CompleteGrouping() {}

    static Query.Select apply(Query.Select block, Dialect dialect) {
        Queries.DependentColumns style = dialect.queries().dependentColumns();
        Query.Grouping grouping = block.grouping();
        if (style == Queries.DependentColumns.AS_THEY_ARE || !Blocks.isAggregated(block)) {
            return block;
        }
        Set<String> own = Region.of(block).aliases();
        Set<Expr> keys = new HashSet<>(grouping.keys());
        if (grouping.sets()) {
            grouping.keys().forEach(key -> keys.addAll(Trees.parts(key)));
        }
        Set<Expr> dependent = new LinkedHashSet<>();
        Query.Select wrapped = Blocks.mapOutputs(
                block,
                output -> Trees.replace(output, part -> {
                    boolean ownAggregate = Trees.isAggregate(part) && own.containsAll(Trees.sourcesUsed(part));
                    if (keys.contains(part) || ownAggregate || isCall(part, "ANY_VALUE") || isCall(part, "GROUPING")) {
                        return part;
                    }
                    if (part instanceof Expr.ColumnRef column && own.contains(column.source())) {
                        dependent.add(column);
                        return Trees.call("ANY_VALUE", List.of(column));
                    }
                    return null;
                }));
        if (dependent.isEmpty()) {
            return block;
        }
        if (style == Queries.DependentColumns.IN_ANY_VALUE) {
            return wrapped;
        }
        List<Expr> complete =
                Stream.concat(grouping.keys().stream(), dependent.stream()).toList();
        return Blocks.withGrouping(block, new Query.Grouping(complete, grouping.sets(), grouping.suffix()));
    }

    private static boolean isCall(Expr expr, String function) {
        return expr instanceof Expr.Node node && node.name().equals(function);
    }
}
