package dev.atoll.planner;

import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;

/**
 * Keeps a site from joining two inputs on a column with few values, such as customers and suppliers on their country.
 * The site has no statistics for an input, takes every column for selective, and would start with that join, whose
 * result is huge. Inside {@code CASE} the equality is a mere filter, which the site applies after the other joins.
 */
final class DemoteFanningJoins {
    /** Rows per value, on both sides, from which a join multiplies them. */
    private static final double FANNING = 5;

    private DemoteFanningJoins() {}

    static Query apply(Query query, Drafts drafts) {
        Facts facts = drafts.facts(query);
        return Blocks.mapRegions(
                query,
                region -> region.withConjuncts(region.conjuncts().stream()
                        .map(conjunct -> isEquality(conjunct)
                                        && Trees.children(conjunct).stream()
                                                .allMatch(side -> fans(side, region, facts, drafts))
                                ? Blocks.format("CASE WHEN {0} THEN TRUE END", conjunct)
                                : conjunct)
                        .toList()));
    }

    private static boolean isEquality(Expr expr) {
        return expr instanceof Expr.Node node
                && node.kind() == Expr.Kind.COMPARISON
                && node.name().equals("=");
    }

    /** The input must also be joined to a table on another column, or there would be no better order. */
    private static boolean fans(Expr side, Region region, Facts facts, Drafts drafts) {
        if (!(side instanceof Expr.ColumnRef column)
                || !region.hasMember(column.source())
                || !(facts.source(column) instanceof From.Shipped input)) {
            return false;
        }
        Estimate estimate = drafts.get(input.step()).estimate();
        return estimate.rows() > FANNING * estimate.column(column.name()).distinct()
                && facts.columns(column.source()).stream()
                        .filter(other -> !other.equals(column))
                        .flatMap(other -> facts.partners(other).stream())
                        .anyMatch(partner ->
                                region.hasMember(partner.source()) && facts.source(partner) instanceof From.Scan);
    }
}
