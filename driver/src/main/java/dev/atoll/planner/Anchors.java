package dev.atoll.planner;

import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Contents;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the spreads in which a block could run share by share. */
final class Anchors {
    /** Shipping any of the smaller tables is cheap anyway, so only the largest are tried. */
    private static final int MAX_ANCHORS = 3;

    /** Each route costs time in the square of the number of tables, so with more than these only one is tried. */
    private static final int MANY_TABLES = 12;

    private final Drafts drafts;
    private final Environment environment;
    private final Facts facts;

    Anchors(Drafts drafts, Facts facts) {
        this.drafts = drafts;
        this.environment = drafts.environment();
        this.facts = facts;
    }

    List<Spread> spreads(Query.Select block) {
        List<Spread> spreads = new ArrayList<>();
        for (From.Source source : Region.of(block).sources()) {
            if (source instanceof From.Derived derived
                    && !derived.lateral()
                    && derived.query() instanceof Query.SetOperation) {
                acrossUnion(derived).ifPresent(spreads::add);
            }
        }
        List<From.Scan> anchors = largestFirst(block);
        int most = anchors.size() > MANY_TABLES ? 1 : MAX_ANCHORS;
        for (From.Scan anchor : anchors) {
            if (spreads.size() < most && spreads.stream().noneMatch(spread -> spread.holds(anchor, drafts.scans()))) {
                Spread spread = drafts.spreads().around(anchor, facts);
                if (spread.isWhole() || staysInShares(block, anchor, spread)) {
                    spreads.add(spread);
                }
            }
        }
        return spreads;
    }

    private Optional<Spread> acrossUnion(From.Derived union) {
        Contents contents = Contents.of(union.query());
        if (drafts.scans().locksAny()
                || contents.isVolatile(environment.dialect())
                || Repeatability.breaksTies(contents)) {
            return Optional.empty();
        }
        List<Spread> spreads = new ArrayList<>();
        for (Query branch : branches(union.query())) {
            if (!(branch instanceof Query.Select block)
                    || !Blocks.isRowByRow(block)
                    || scans(block).isEmpty()) {
                return Optional.empty();
            }
            From.Scan anchor = largestFirst(block).get(0);
            Spread spread = drafts.spreads().around(anchor, facts);
            if (!staysInShares(block, anchor, spread)) {
                return Optional.empty();
            }
            spreads.add(spread);
        }
        return Spread.across(union.alias(), spreads);
    }

    private static List<Query> branches(Query query) {
        return query instanceof Query.SetOperation set
                        && set.operator().equals("UNION ALL")
                        && set.tail().equals(Query.Tail.NONE)
                ? Stream.concat(branches(set.left()).stream(), branches(set.right()).stream())
                        .toList()
                : List.of(query);
    }

    private List<From.Scan> largestFirst(Query.Select block) {
        List<From.Scan> scans = scans(block);
        scans.sort(Comparator.comparingDouble(
                        (From.Scan scan) -> drafts.unfiltered(scan).bytes())
                .reversed());
        return scans;
    }

    /** The scans of which every row of the result comes from exactly one row, or one group. */
    private static List<From.Scan> scans(Query.Select block) {
        List<From.Scan> scans = new ArrayList<>();
        for (From.Source source : Region.of(block).sources()) {
            if (source instanceof From.Scan scan) {
                scans.add(scan);
            } else if (source instanceof From.Derived derived
                    && !derived.lateral()
                    && derived.query() instanceof Query.Select inner) {
                scans.addAll(scans(inner));
            }
        }
        return scans;
    }

    /** Whether each derived table between the block and the anchor can be computed share by share. */
    private boolean staysInShares(Query.Select block, From.Scan anchor, Spread spread) {
        for (From.Source source : Region.of(block).sources()) {
            if (source instanceof From.Derived derived
                    && derived.query() instanceof Query.Select inner
                    && scans(inner).contains(anchor)) {
                return inner.tail().orderBy().isEmpty()
                        && Blocks.staysWithin(inner, spread.confining(drafts.facts(inner), environment.catalog()))
                        && staysInShares(inner, anchor, spread);
            }
        }
        return true;
    }
}
