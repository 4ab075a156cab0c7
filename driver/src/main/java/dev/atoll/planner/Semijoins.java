package dev.atoll.planner;

import dev.atoll.catalog.Placement;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.rewrite.Rule;
import dev.atoll.sql.Contents;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a part before it is shipped, by adding {@code column IN (keys)} for the keys of a {@link Facts partner}. The
 * keys come from a step that has run already, from tables that the part's own sites have, or from a step of their own.
 */
final class Semijoins {
    /** Keys that keep more than this share of the rows are not worth the work, however few they are. */
    private static final double MOST_KEPT = 0.7;

    /**
     * One way to reduce a column.
     *
     * @param keys for a partner in a scan, the query that gives them; null for one that has been shipped
     * @param cost in bytes
     */
    private record Reducer(
            Expr.ColumnRef column,
            Expr.ColumnRef partner,
            Query.@Nullable Select keys,
            boolean inPlace,
            double share,
            double cost) {}

    private final Planner planner;
    private final Drafts drafts;
    private final Environment environment;
    private final Facts facts;
    private final Spread target;

    Semijoins(Planner planner, Drafts drafts, Facts facts, Spread target) {
        this.planner = planner;
        this.drafts = drafts;
        this.environment = drafts.environment();
        this.facts = facts;
        this.target = target;
    }

    /** The least share of a part's rows that the keys of one earlier step would keep. */
    double shareKeptByShipped(Query part) {
        return reducers(part, null).stream().mapToDouble(Reducer::share).min().orElse(1);
    }

    /**
     * The part with the reductions that save more than they cost.
     *
     * @param spread where the part will run; null if that is not decided yet
     */
    Query reduce(Query part, @Nullable Spread spread) {
        if (!environment.allows(Rule.REDUCE_BY_SEMIJOIN)) {
            return part;
        }
        List<Reducer> reducers = reducers(part, spread);
        if (reducers.isEmpty()) {
            return part;
        }
        reducers.sort(Comparator.comparingDouble(Reducer::share));
        // The rows come to the driver, and go on to at least one site.
        double bytes = 2 * drafts.estimate(part).bytes();

        Set<Expr.ColumnRef> reduced = new HashSet<>();
        Set<From> borrowed = new HashSet<>();
        Query result = part;
        for (Reducer reducer : reducers) {
            boolean pays = reducer.share() < MOST_KEPT && reducer.cost() < bytes * (1 - reducer.share());
            if (environment.tuning().isDisturbed() ? environment.tuning().disturb(reducer.cost() + 1) < bytes : pays) {
                Query.Select keys = reducer.keys();
                boolean again = reduced.contains(reducer.column())
                        || reduced.contains(reducer.partner())
                        || (keys != null && !Collections.disjoint(borrowed, keys.from()));
                if (!again) {
                    reduced.add(reducer.column());
                    reduced.addAll(facts.partners(reducer.column()));
                    borrowed.addAll(keys == null ? List.of() : keys.from());
                    bytes *= reducer.share();
                    result = add(result, reducer);
                }
            }
        }
        return result;
    }

    private Query add(Query part, Reducer reducer) {
        Query.Select keys = reducer.keys();
        From.Source partner = facts.place(reducer.partner().source()).source();
        List<Expr> filter;
        if (keys != null && reducer.inPlace()) {
            filter = List.of(Trees.inQuery(reducer.column(), keys, false));
        } else {
            int step = keys == null
                    ? ((From.Shipped) partner).step()
                    : planner.planAround(keys, (From.Scan) partner, true).id();
            filter = List.of(
                    drafts.inKeys(reducer.column(), step, reducer.partner().name()));
        }
        return Blocks.mapRegions(
                part, region -> region.hasMember(reducer.column().source()) ? region.plus(filter) : region);
    }

    private List<Reducer> reducers(Query part, @Nullable Spread spread) {
        Contents contents = Contents.of(part);
        Set<String> inside = contents.sources().stream().map(From.Source::alias).collect(Collectors.toSet());
        Set<Integer> stepsInside = contents.sources().stream()
                .filter(From.Shipped.class::isInstance)
                .map(source -> ((From.Shipped) source).step())
                .collect(Collectors.toSet());
        List<Reducer> reducers = new ArrayList<>();
        for (From.Scan scan : contents.scans()) {
            if (facts.place(scan.alias()).region() == null) {
                continue;
            }
            for (Expr.ColumnRef column : facts.columns(scan.alias())) {
                double fewest = Double.POSITIVE_INFINITY;
                for (Expr.ColumnRef partner : facts.partners(column)) {
                    From.Source source = inside.contains(partner.source()) ? null : facts.source(partner);
                    if (source instanceof From.Shipped shipped && !stepsInside.contains(shipped.step())) {
                        Estimate keys = drafts.get(shipped.step()).estimate();
                        // A column is reduced only once, so of many shipped partners only the best matters.
                        if (keys.column(partner.name()).distinct() < fewest) {
                            fewest = keys.column(partner.name()).distinct();
                            reducers.add(reducer(scan, column, partner, null, keys, spread));
                        }
                    } else if (spread != null
                            && source instanceof From.Scan other
                            && target.holds(other, drafts.scans())) {
                        Query.Select keys = keysOf(other, partner, inside);
                        if (keys != null) {
                            reducers.add(reducer(scan, column, partner, keys, drafts.estimate(keys), spread));
                        }
                    }
                }
            }
        }
        return reducers;
    }

    /** The keys that a scan's own filters, and those of the scans beside it, leave; null if nothing filters it. */
    private Query.@Nullable Select keysOf(From.Scan scan, Expr.ColumnRef key, Set<String> excluded) {
        Spread spread = drafts.spreads().around(scan, facts);
        int fragments = drafts.scans().fragments(scan).size();
        Query.Select join = LocalJoin.around(
                scan,
                spread,
                other -> !excluded.contains(other.alias())
                        && (fragments > 1 || drafts.scans().fragments(other).size() == 1),
                facts,
                drafts);
        List<Expr> where = join.where().stream()
                .filter(conjunct ->
                        Contents.of(conjunct).sources().stream().noneMatch(source -> excluded.contains(source.alias())))
                .toList();
        boolean filtered =
                where.stream().anyMatch(conjunct -> Trees.sourcesUsed(conjunct).size() == 1);
        return filtered && !drafts.scans().locksAny() ? Blocks.keys(key, join.from(), where) : null;
    }

    private Reducer reducer(
            From.Scan scan,
            Expr.ColumnRef column,
            Expr.ColumnRef partner,
            Query.@Nullable Select keys,
            Estimate estimate,
            @Nullable Spread spread) {
        double share = Math.min(
                1,
                estimate.column(partner.name()).distinct()
                        / drafts.unfiltered(scan).column(column.name()).domain());
        double bytes = estimate.bytes(List.of(partner.name()), true);
        boolean routed = Placement.placingColumns(scan.table()).equals(List.of(column.name()));
        int copies = routed
                ? 1
                : spread == null
                        ? drafts.scans().fragments(scan).size()
                        : spread.shares().size();
        if (keys == null || spread == null) {
            return new Reducer(
                    column,
                    partner,
                    null,
                    false,
                    share,
                    bytes * Math.min(copies, environment.catalog().sites().size()));
        }
        boolean inPlace = Trees.scans(keys).stream()
                .allMatch(other -> spread.shares().stream()
                        .allMatch(each -> !each.isRelayed() && drafts.scans().isWholeAt(other, each.site())));
        double step = 2 * bytes + Drafts.TASK_COST * target.shares().size() + drafts.waitCost(target);
        return new Reducer(column, partner, keys, inPlace, share, inPlace ? 0 : step + bytes * copies);
    }
}
