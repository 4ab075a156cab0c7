package dev.atoll.planner;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Colocation;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.planner.analysis.Facts;
import dev.atoll.planner.rewrite.Rule;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a query runs. Either one site runs it whole, or it runs in shares, each over some fragments of one scan, the
 * <em>anchor</em>. Scans that are co-located with the anchor read their same-numbered fragments in each share; every
 * other source must be whole at each share's site.
 *
 * @param aligned the aliases of the anchor and of the scans co-located with it
 */
record Spread(@Nullable Anchor anchor, Set<String> aligned, List<Share> shares) {
    /**
     * The source whose rows are divided among the shares.
     *
     * @param table gives the layout; for repartitioned rows, a table that exists only in the plan
     * @param placed the table to ask for a row's fragment, which has all vertical parts
     */
    record Anchor(String alias, Table table, Table placed) {}

    /**
     * One site's part.
     *
     * @param site of the dialect: where the query is evaluated
     * @param origin where the fragments are. If that is a site of another DBMS, their rows are sent on to {@code site}.
     * @param numbers of the anchor's fragments
     */
    record Share(String site, String origin, List<Integer> numbers) {
        boolean isRelayed() {
            return !site.equals(origin);
        }
    }

    static Spread at(String site) {
        return new Spread(null, Set.of(), List.of(new Share(site, site, List.of())));
    }

    static Spread around(From.Scan anchor, Facts facts, Scans scans, Environment environment) {
        List<From.Scan> aligned = follow(anchor, facts, environment, false);
        Map<From.Scan, List<Fragment>> layouts = new LinkedHashMap<>();
        aligned.forEach(scan -> layouts.put(scan, scan.table().layout().fragments()));
        List<Integer> numbers = numbers(follow(anchor, facts, environment, true), scans);

        boolean united = aligned.stream().allMatch(scans::canUnite);
        Map<Object, Share> shares = new LinkedHashMap<>();
        Set<String> aliases = aligned.stream().map(From.Scan::alias).collect(Collectors.toCollection(HashSet::new));
        for (int number : numbers) {
            Map<From.Scan, List<String>> copies = new LinkedHashMap<>();
            layouts.forEach((scan, fragments) -> copies.put(scan, scans.sites(scan, fragments.get(number))));
            String origin = origin(Objects.requireNonNull(copies.get(anchor)), copies.values(), environment);
            copies.forEach((scan, sites) -> {
                if (!sites.contains(origin)) {
                    aliases.remove(scan.alias());
                }
            });
            String site = environment.catalog().speaksDialect(origin)
                    ? origin
                    : environment.assemblySites().get(0);
            shares.computeIfAbsent(united ? origin : number, key -> new Share(site, origin, new ArrayList<>()))
                    .numbers()
                    .add(number);
        }
        return new Spread(
                new Anchor(anchor.alias(), anchor.table(), scans.stored(anchor)),
                aliases,
                List.copyOf(shares.values()));
    }

    /**
     * Around a {@code UNION ALL} whose branches are spread alike: each share has its part of every branch. No column
     * tells which share a row of the union is in.
     */
    static Optional<Spread> across(String alias, List<Spread> branches) {
        Spread first = branches.get(0);
        if (first.isWhole()
                || branches.stream().anyMatch(branch -> !branch.shares().equals(first.shares()))) {
            return Optional.empty();
        }
        Table table = Objects.requireNonNull(first.anchor()).table().withColumns(List.of());
        Set<String> aligned =
                branches.stream().flatMap(branch -> branch.aligned().stream()).collect(Collectors.toSet());
        return Optional.of(new Spread(new Anchor(alias, table, table), aligned, first.shares()));
    }

    /** A fragment of the anchor gives nothing if a fragment that its rows must join has been pruned. */
    private static List<Integer> numbers(List<From.Scan> required, Scans scans) {
        BitSet pruned = new BitSet();
        int count = 0;
        for (From.Scan scan : required) {
            List<Fragment> fragments = scan.table().layout().fragments();
            count = fragments.size();
            for (int number = 0; number < count; number++) {
                if (!scans.needs(scan, fragments.get(number))) {
                    pruned.set(number);
                }
            }
        }
        List<Integer> numbers = IntStream.range(0, count)
                .filter(number -> !pruned.get(number))
                .boxed()
                .toList();
        return numbers.isEmpty() ? List.of(0) : numbers;
    }

    private static String origin(List<String> candidates, Collection<List<String>> others, Environment environment) {
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        return Collections.min(
                candidates,
                Comparator.comparing((String site) -> environment.down().contains(site))
                        .thenComparing(site -> others.stream()
                                .filter(sites -> !sites.contains(site))
                                .count())
                        .thenComparing(environment.preference()));
    }

    /**
     * The anchor, then the scans whose rows have their partners in the same-numbered fragment of one already found;
     * or, in reverse, the scans in which those have theirs.
     */
    private static List<From.Scan> follow(From.Scan anchor, Facts facts, Environment environment, boolean reverse) {
        List<From.Scan> found = new ArrayList<>(List.of(anchor));
        List<From.Scan> all = environment.allows(Rule.JOIN_IN_PLACE) ? facts.scans() : List.of();
        for (int i = 0; i < found.size(); i++) {
            From.Scan known = found.get(i);
            for (From.Scan scan : all) {
                if (isBeside(reverse ? known : scan, reverse ? scan : known, facts, environment.catalog())
                        && !found.contains(scan)) {
                    found.add(scan);
                }
            }
        }
        return found;
    }

    private static boolean isBeside(From.Scan scan, From.Scan other, Facts facts, Catalog catalog) {
        Facts.Pairs pairs = facts.pairs(scan.alias(), other.alias());
        return !pairs.columns().isEmpty()
                && Colocation.aligned(catalog, scan.table(), pairs.columns(), other.table(), pairs.partners());
    }

    boolean isWhole() {
        return shares.size() == 1;
    }

    boolean holds(From.Scan scan, Scans scans) {
        return aligned.contains(scan.alias()) || shares.stream().allMatch(share -> scans.isWholeAt(scan, share.site()));
    }

    /** Tells whether the block's rows that agree on some keys are always in one share. */
    Predicate<List<Expr>> confining(Facts block, Catalog catalog) {
        Anchor source = Objects.requireNonNull(anchor);
        return keys -> {
            List<String> columns = block.columns(source.alias()).stream()
                    .filter(column -> keys.contains(column)
                            || block.partners(column).stream().anyMatch(keys::contains))
                    .map(Expr.ColumnRef::name)
                    .filter(name -> source.table().indexOf(name) >= 0)
                    .toList();
            return !columns.isEmpty() && Colocation.aligned(catalog, source.table(), columns, source.table(), columns);
        };
    }

    List<String> sites() {
        return shares.stream().map(Share::origin).distinct().toList();
    }
}
