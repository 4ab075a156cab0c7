package dev.atoll.planner;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.analysis.Region;
import dev.atoll.planner.rewrite.Rule;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Joins two large tables, neither of which is split on the join key, by hashing the rows of both over all sites of the
 * dialect. No site then receives more than its share of either.
 *
 * @param query with every scan shipped
 */
record Repartition(Spread spread, Query query) {
    /** Below this, broadcasting the smaller table or assembling both is never much worse. */
    private static final double LARGE_BYTES = 4 << 20;

    static Optional<Repartition> of(Query query, double budget, Planner planner, Drafts drafts) {
        Environment environment = drafts.environment();
        List<String> sites = new ArrayList<>(environment.assemblySites());
        sites.removeAll(environment.down());
        if (!environment.allows(Rule.REPARTITION)
                || sites.size() < 2
                || !(query instanceof Query.Select block)
                || drafts.scans().locksAny()
                || Region.of(block).sources().stream()
                                .filter(source -> isLarge(source, drafts))
                                .count()
                        < 2
                || !planner.canRunAnywhere(query)) {
            return Optional.empty();
        }
        List<Spread.Share> shares = IntStream.range(0, sites.size())
                .mapToObj(i -> new Spread.Share(sites.get(i), sites.get(i), List.of(i)))
                .toList();
        Spread everywhere = new Spread(null, Set.of(), shares);
        if (!(new Shipper(planner, drafts, everywhere)
                        .shipMissing(query, budget)
                        .orElse(null)
                instanceof Query.Select shipped)) {
            return Optional.empty();
        }
        Facts after = drafts.facts(shipped);
        // Rows with a NULL key go nowhere, which is right only because an inner join would drop them.
        return Region.of(shipped).sources().stream()
                .filter(From.Shipped.class::isInstance)
                .flatMap(source -> after.columns(source.alias()).stream())
                .filter(column -> joinedBytes(column, after, drafts) > 0)
                .max(Comparator.comparingDouble(
                        column -> joinedBytes(column, after, drafts) + bytes(column, after, drafts)))
                .map(key -> {
                    Table table = hashedOn(key.name(), Objects.requireNonNull(after.type(key)), sites);
                    return new Repartition(
                            new Spread(new Spread.Anchor(key.source(), table, table), Set.of(), shares), shipped);
                });
    }

    private static boolean isLarge(From.Source source, Drafts drafts) {
        return source instanceof From.Scan scan
                && (drafts.environment().tuning().isDisturbed()
                        || drafts.unfiltered(scan).bytes() > LARGE_BYTES);
    }

    private static double joinedBytes(Expr.ColumnRef key, Facts facts, Drafts drafts) {
        ColumnType type = facts.type(key);
        if (type == null
                || !(type.isExactNumber()
                        || type.kind() == ColumnType.Kind.UUID
                        || drafts.environment().dialect().queries().equalIsSame(type))) {
            return 0;
        }
        return facts.partners(key).stream()
                .filter(partner -> !partner.source().equals(key.source()))
                .mapToDouble(partner -> bytes(partner, facts, drafts))
                .sum();
    }

    private static double bytes(Expr.ColumnRef column, Facts facts, Drafts drafts) {
        return facts.source(column) instanceof From.Shipped shipped
                ? drafts.get(shipped.step()).estimate().bytes()
                : 0;
    }

    private static Table hashedOn(String key, ColumnType type, List<String> sites) {
        List<Layout> parts = sites.stream()
                .<Layout>map(
                        site -> new Layout.At(new Fragment(site, List.of(key), List.of(new Copy(site, "", "", true)))))
                .toList();
        return new Table(
                new TableName("", "hash"),
                0,
                Table.State.DISTRIBUTED,
                "",
                List.of(new Column(key, type, true, Column.Fill.NULL, null, null, true)),
                List.of(),
                List.of(),
                new Layout.ByHash(List.of(key), parts));
    }
}
