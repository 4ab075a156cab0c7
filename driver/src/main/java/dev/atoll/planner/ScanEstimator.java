package dev.atoll.planner;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Table;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Estimates what one table's filters leave of it, from its fragments' statistics. */
final class ScanEstimator {
    /** A table of more fragments than this is judged by an even sample of them. */
    private static final int SAMPLE = 8;

    private record Key(String alias, List<Expr> filters) {}

    private final Environment environment;
    private final Scans scans;
    private final Map<Key, Estimate> cache = new HashMap<>();
    private final Map<String, Double> corrections = new HashMap<>();

    ScanEstimator(Environment environment, Scans scans) {
        this.environment = environment;
        this.scans = scans;
    }

    Estimate estimate(From.Scan scan, List<Expr> filters) {
        return cache.computeIfAbsent(new Key(scan.alias(), filters), key -> compute(scan, filters));
    }

    /** Blames the filters of a step's scans, in equal parts, for its being larger or smaller than expected. */
    void correct(Query.Select step, double ratio) {
        Set<String> filtered = step.where().stream()
                .map(Trees::sourcesUsed)
                .filter(used -> used.size() == 1)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        filtered.forEach(alias -> corrections.merge(alias, Math.pow(ratio, 1.0 / filtered.size()), (a, b) -> a * b));
        cache.clear();
    }

    /** All rows and columns of a table. */
    static double wholeBytes(Table table, Estimates estimates) {
        List<Fragment> all = table.layout().fragments();
        double bytes = 0;
        for (Fragment fragment : sample(all)) {
            Estimates.FragmentStatistics statistics = estimates.of(table, fragment);
            Map<String, Estimate.Values> columns = new HashMap<>();
            fragment.columns()
                    .forEach(name -> columns.put(
                            name,
                            new Estimate.Values(1, 1, statistics.column(name).width())));
            bytes += new Estimate(statistics.rows(), columns).bytes();
        }
        return bytes * all.size() / Math.min(SAMPLE, all.size());
    }

    private static List<Fragment> sample(List<Fragment> all) {
        int size = Math.min(SAMPLE, all.size());
        return IntStream.range(0, size)
                .mapToObj(i -> all.get(i * all.size() / size))
                .toList();
    }

    private Estimate compute(From.Scan scan, List<Expr> filters) {
        List<Fragment> all = scans.fragments(scan);
        Table table = scans.stored(scan);
        List<Estimates.FragmentStatistics> sample = sample(all).stream()
                .map(fragment -> environment.estimates().of(table, fragment))
                .toList();
        double scale = (double) all.size() / sample.size();

        List<Condition> known = new ArrayList<>();
        double guessed = filters.isEmpty() ? 1 : corrections.getOrDefault(scan.alias(), 1.0);
        for (Expr filter : filters) {
            Condition condition = Restriction.of(scan, List.of(filter)).bind(environment.arguments());
            if (condition.atoms().anyMatch(Condition.Opaque.class::isInstance)) {
                guessed *= Estimator.guess(filter);
            } else {
                known.add(condition);
            }
        }
        double before = 0;
        double after = 0;
        for (Estimates.FragmentStatistics fragment : sample) {
            before += scale * fragment.rows();
            after += scale
                    * fragment.rows()
                    * guessed
                    * (known.isEmpty() ? 1 : fragment.selectivity(new Condition.And(known)));
        }
        after = Math.max(1, Math.min(before, after));

        List<String> placing = Placement.placingColumns(table);
        Map<String, Estimate.Values> columns = new HashMap<>();
        for (String name : all.get(0).columns()) {
            if (scans.isRead(scan, name)) {
                boolean apart =
                        placing.equals(List.of(name)) || table.primaryKey().equals(List.of(name));
                double domain = domain(sample, name, scale, apart);
                // Each value survives unless all of its rows fail.
                double distinct =
                        Math.max(1, domain * (1 - Math.pow(1 - Math.min(1, after / before), before / domain)));
                List<Condition> own = known.stream()
                        .filter(condition -> isAbout(condition, name))
                        .toList();
                if (!own.isEmpty()) {
                    distinct = Math.max(
                            1, Math.min(distinct, domain * sample.get(0).selectivity(new Condition.And(own))));
                }
                // Integers mostly travel as text.
                Estimates.ColumnStatistics first = sample.get(0).column(name);
                double width =
                        first.max() instanceof Long max ? Long.toString(max).length() : first.width();
                columns.put(name, new Estimate.Values(distinct, domain, width).within(after));
            }
        }
        return new Estimate(after, columns);
    }

    private static boolean isAbout(Condition condition, String column) {
        return condition
                .atoms()
                .map(Condition::termOf)
                .allMatch(term -> term != null && term.column().equals(column));
    }

    /** Fragments share few values of a nearly unique column, and nearly all of a repetitive one. */
    private static double domain(List<Estimates.FragmentStatistics> sample, String name, double scale, boolean apart) {
        double sum = 0;
        double most = 1;
        double rows = 0;
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (Estimates.FragmentStatistics fragment : sample) {
            Estimates.ColumnStatistics column = fragment.column(name);
            sum += column.distinct();
            most = Math.max(most, column.distinct());
            rows += fragment.rows();
            if (column.min() instanceof Long min && column.max() instanceof Long max) {
                low = Math.min(low, min);
                high = Math.max(high, max);
            }
        }
        double domain = apart ? sum * scale : most + (sum * scale - most) * Math.min(1, sum / rows);
        return Math.max(1, low <= high && !apart ? Math.min(domain, (double) high - low + 1) : domain);
    }
}
