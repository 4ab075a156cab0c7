package dev.atoll.planner.rewrite;

import dev.atoll.dialect.Dialect;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gets join conditions and single-table filters out of an {@code OR}. From {@code (j AND a1 AND b1) OR (j AND a2 AND
 * b2)} it takes out {@code j}, and adds {@code a1 OR a2} and {@code b1 OR b2}, which the whole implies.
 */
final class FactorDisjunctions {
    private FactorDisjunctions() {}

    static Region apply(Region region, Dialect dialect) {
        List<Expr> conjuncts = new ArrayList<>();
        List<Expr> implied = new ArrayList<>();
        for (Expr conjunct : region.conjuncts()) {
            Set<String> sources = Trees.is(conjunct, Expr.Kind.OR) ? Trees.sourcesUsed(conjunct) : Set.of();
            if (sources.size() < 2 || Trees.isVolatile(conjunct, dialect)) {
                conjuncts.add(conjunct);
                continue;
            }
            List<List<Expr>> branches =
                    Trees.disjuncts(conjunct).stream().map(Trees::conjuncts).toList();
            Set<Expr> common = new LinkedHashSet<>(branches.get(0));
            branches.forEach(branch -> common.retainAll(new HashSet<>(branch)));
            conjuncts.addAll(common);
            List<List<Expr>> rest = filter(branches, part -> !common.contains(part));
            if (rest.stream().noneMatch(List::isEmpty)) {
                conjuncts.add(join(rest));
                for (String source : sources) {
                    List<List<Expr>> own = filter(
                            rest,
                            part -> !Trees.hasSubquery(part)
                                    && Trees.sourcesUsed(part).equals(Set.of(source)));
                    if (region.hasMember(source) && own.stream().noneMatch(List::isEmpty)) {
                        implied.add(join(own));
                    }
                }
            }
        }
        return region.withConjuncts(conjuncts).plus(implied);
    }

    private static List<List<Expr>> filter(List<List<Expr>> branches, Predicate<Expr> kept) {
        return branches.stream()
                .map(branch -> branch.stream().filter(kept).toList())
                .toList();
    }

    private static Expr join(List<List<Expr>> branches) {
        return Trees.or(branches.stream().distinct().map(Trees::and).toList());
    }
}
