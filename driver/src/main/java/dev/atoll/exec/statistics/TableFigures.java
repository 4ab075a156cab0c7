package dev.atoll.exec.statistics;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.planner.Estimates;
import dev.atoll.site.SitePools;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** The figures of those fragments of a table that plans have asked about, and when to take them again. */
public final class TableFigures {
    private static final long FIRST_CHECK_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long RAREST_CHECK_NANOS = TimeUnit.SECONDS.toNanos(32);

    /** Values can drift while the size stays the same. */
    private static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(10);

    /** A size counts as changed by this factor, if it is also by this many rows. */
    private static final double CHANGE_FACTOR = 1.3;

    private static final int CHANGE_ROWS = 20;
    private static final int MAX_ALONGSIDE = 16;

    private final SitePools pools;
    private final Catalog catalog;
    private final Table table;
    private final Runnable changed;
    private final int parts;
    private final Map<String, FragmentFigures> fragments = new ConcurrentHashMap<>();
    private final LongAdder written = new LongAdder();

    /** So many written rows outdate the figures at once. */
    private volatile long allowance = CHANGE_ROWS;

    private volatile boolean outdated;
    private volatile long sampledAt = System.nanoTime();
    private volatile long checkedAt = sampledAt;
    private volatile long checkInterval = FIRST_CHECK_NANOS;
    private double rowsWhenOutdated = -1;

    /** Runs {@code changed} whenever plans should be made again. */
    public TableFigures(SitePools pools, Catalog catalog, Table table, Runnable changed) {
        this.pools = pools;
        this.catalog = catalog;
        this.table = table;
        this.changed = changed;
        parts = table.layout().rowFragments().size();
    }

    public Table table() {
        return table;
    }

    public Estimates.FragmentStatistics of(Fragment fragment) {
        if (outdated) {
            outdated = false;
        }
        return figuresOf(fragment);
    }

    /** Waits until the sites have told the sizes of all fragments. */
    public void measureAll() {
        List<Fragment> all = table.layout().fragments();
        for (int from = 0; from < all.size(); from += MAX_ALONGSIDE) {
            all.subList(from, Math.min(all.size(), from + MAX_ALONGSIDE)).stream()
                    .map(this::figuresOf)
                    .toList()
                    .forEach(FragmentFigures::measuredRows);
        }
    }

    /** Does no I/O: after many writes it drops the figures, and the next plan that needs them takes them again. */
    public void noteWrite(long rows) {
        written.add(rows);
        if (!outdated && written.sum() > allowance) {
            reconsider();
        }
    }

    private synchronized void reconsider() {
        double rows = parts
                * fragments.values().stream()
                        .filter(FragmentFigures::isMeasured)
                        .mapToDouble(figures -> Math.max(0, figures.measuredRows()))
                        .average()
                        .orElse(0);
        allowance = Math.max(allowance, (long) (rows / 2));
        if (outdated || written.sum() <= allowance) {
            return;
        }
        // If the last such alarm changed nothing, the writes are updates, and a busy table must not keep raising it.
        if (rowsWhenOutdated >= 0 && !differ(rows, rowsWhenOutdated)) {
            allowance = Math.min(allowance, Long.MAX_VALUE / 4) * 4;
        }
        rowsWhenOutdated = rows;
        outdated = true;
        fragments.clear();
        written.reset();
        checkInterval = FIRST_CHECK_NANOS;
        changed.run();
    }

    public boolean isCheckDue() {
        return !fragments.isEmpty() && System.nanoTime() - checkedAt > checkInterval;
    }

    /** Looks whether the sizes have changed, whoever wrote, and renews the figures if so. The quieter, the rarer. */
    public void check() throws SQLException {
        checkedAt = System.nanoTime();
        checkInterval = Math.min(RAREST_CHECK_NANOS, 2 * checkInterval);
        boolean old = checkedAt - sampledAt > MAX_AGE_NANOS;
        if (old) {
            sampledAt = checkedAt;
        }
        boolean resized = false;
        try {
            for (Map.Entry<String, FragmentFigures> entry :
                    Map.copyOf(fragments).entrySet()) {
                FragmentFigures figures = entry.getValue();
                double before = figures.measuredRows();
                boolean differs = differ(before, figures.measureAgain()) || before < 0;
                if (differs || old) {
                    fragments.replace(entry.getKey(), figures, figures.renewed());
                }
                resized |= differs;
            }
        } finally {
            if (resized) {
                written.reset();
                checkInterval = FIRST_CHECK_NANOS;
                changed.run();
            }
        }
    }

    private static boolean differ(double one, double other) {
        return Math.abs(one - other) > CHANGE_ROWS && Math.max(one, other) > CHANGE_FACTOR * Math.min(one, other);
    }

    private FragmentFigures figuresOf(Fragment fragment) {
        return fragments.computeIfAbsent(
                fragment.name(),
                name -> new FragmentFigures(this, fragment, new Sampler(pools, catalog, table, fragment)));
    }

    /** A plan asks the same of each fragment in turn, so the others' sites may as well start on it now. */
    void alongside(FragmentFigures asked, Consumer<FragmentFigures> question) {
        question.accept(asked);
        if (fragments.size() <= MAX_ALONGSIDE) {
            fragments.values().forEach(question);
        }
    }

    Dbms dialect() {
        return catalog.dialect();
    }

    Runnable changed() {
        return changed;
    }
}
