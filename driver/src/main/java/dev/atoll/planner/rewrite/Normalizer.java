package dev.atoll.planner.rewrite;

import dev.atoll.dialect.Dialect;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Query;
import java.util.Set;

/** The rewrites that pay wherever the rows live, and so run once for a statement. */
public final class Normalizer {
    private Normalizer() {}

    /** {@code locked} has the aliases of the scans whose rows are to be locked. */
    public static Query normalize(Query query, Dialect dialect, Set<Rule> rules, Set<String> locked) {
        Query result =
                Blocks.map(query, block -> CompleteGrouping.apply(FilterBeforeHaving.apply(block, dialect), dialect));
        if (rules.contains(Rule.INLINE_CTES)) {
            result = InlineCtes.apply(result, dialect, locked);
        }
        if (rules.contains(Rule.DROP_UNUSED_COLUMNS)) {
            result = DropUnusedColumns.apply(result, dialect);
        }
        if (rules.contains(Rule.LIMIT_UNION_BRANCHES)) {
            result = LimitUnionBranches.apply(result);
        }
        // Rows cannot be locked in a block that groups them.
        if (rules.contains(Rule.KEEP_EXTREMES) && locked.isEmpty()) {
            result = KeepExtremes.apply(result, dialect);
        }
        return simplifyJoins(result, dialect, rules, locked);
    }

    /** Also worth running after tables have been replaced by their vertical parts. */
    public static Query simplifyJoins(Query query, Dialect dialect, Set<Rule> rules, Set<String> locked) {
        Query result = Blocks.map(query, original -> {
            Query.Select block = original;
            if (rules.contains(Rule.MERGE_DERIVED_TABLES)) {
                block = MergeDerivedTables.apply(block, dialect, locked);
            }
            Region region = Region.of(block);
            if (rules.contains(Rule.FACTOR_DISJUNCTIONS)) {
                region = region.map(each -> FactorDisjunctions.apply(each, dialect));
            }
            if (rules.contains(Rule.SIMPLIFY_OUTER_JOINS)) {
                region = region.map(SimplifyOuterJoins::apply);
            }
            return region.into(block);
        });
        return rules.contains(Rule.INFER_PREDICATES) ? InferPredicates.apply(result, dialect) : result;
    }
}
