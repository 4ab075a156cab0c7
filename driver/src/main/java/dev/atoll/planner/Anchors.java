package dev.atoll.planner;

import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
        CombinedSpreads combined = new CombinedSpreads(this, drafts, facts);
        Region.of(block).members().forEach(member -> combined.of(member).ifPresent(spreads::add));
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

    List<From.Scan> largestFirst(Query.Select block) {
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
                return isShareByShare(inner, anchor, spread);
            }
        }
        return true;
    }

    /** Whether the block's rows are those that it gives in each share, taken together. */
    boolean isShareByShare(Query.Select block, From.Scan anchor, Spread spread) {
        return block.tail().orderBy().isEmpty()
                && Blocks.staysWithin(block, spread.confining(drafts.facts(block), environment.catalog()))
                && staysInShares(block, anchor, spread);
    }
}
