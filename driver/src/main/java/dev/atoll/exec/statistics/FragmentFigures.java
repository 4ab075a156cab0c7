package dev.atoll.exec.statistics;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.exec.statistics.Sampler.Extent;
import dev.atoll.exec.statistics.Sampler.Summary;
import dev.atoll.planner.Estimates;
import dev.atoll.planner.Estimates.ColumnStatistics;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One look at a fragment. Its size is asked for at once, and a column's figures when a plan first needs them. */
final class FragmentFigures implements Estimates.FragmentStatistics {
    private static final double GUESSED_ROWS = 1_000;

    private final TableFigures owner;
    private final Fragment fragment;
    private final Sampler sampler;
    private final Figure<Extent> extent;
    private final Map<String, Figure<Summary>> summaries = new ConcurrentHashMap<>();
    private final Map<String, Figure<Distribution>> distributions = new ConcurrentHashMap<>();

    FragmentFigures(TableFigures owner, Fragment fragment, Sampler sampler) {
        this.owner = owner;
        this.fragment = fragment;
        this.sampler = sampler;
        extent = new Figure<>(() -> sampler.extent(sampler.rows()), owner.changed());
    }

    @Override
    public double rows() {
        Extent known = extent.get();
        return known == null ? GUESSED_ROWS : Math.max(1, known.rows());
    }

    @Override
    public ColumnStatistics column(String name) {
        if (!summaries.containsKey(name)) {
            owner.alongside(this, other -> other.summary(name));
        }
        Figure<Summary> figure = summary(name);
        Summary known = extent.get() == null ? null : figure.get();
        if (known != null) {
            return known.statistics();
        }
        Table table = owner.table();
        double distinct = table.primaryKey().equals(List.of(name)) ? rows() : Math.max(1, Math.sqrt(rows()));
        return new ColumnStatistics(
                distinct,
                0,
                table.indexOf(name) < 0 ? 1 : Sampler.width(table.column(name).type()),
                null,
                null);
    }

    @Override
    public double selectivity(Condition condition) {
        return new Selectivity(owner.dialect(), owner.table(), this).of(condition);
    }

    /** Null if it is not known. */
    @Nullable
    Distribution distribution(String name) {
        if (!distributions.containsKey(name)) {
            owner.alongside(this, other -> other.spread(name));
        }
        Figure<Distribution> figure = spread(name);
        return extent.get() == null ? null : figure.get();
    }

    /** The size that the site reported; negative if it failed to. Waits for the answer. */
    double measuredRows() {
        Extent known = extent.await();
        return known == null ? -1 : known.rows();
    }

    boolean isMeasured() {
        return extent.isDone();
    }

    /** What the site would report now. */
    double measureAgain() throws SQLException {
        return sampler.rows();
    }

    /** A new look, with all that was asked of this one, so that no plan has to wait for it. */
    FragmentFigures renewed() {
        FragmentFigures next = new FragmentFigures(owner, fragment, sampler);
        next.extent.await();
        summaries.keySet().forEach(name -> next.summary(name).await());
        distributions.keySet().forEach(name -> next.spread(name).await());
        return next;
    }

    private Figure<Summary> summary(String name) {
        return summaries.computeIfAbsent(
                name,
                key -> new Figure<>(
                        () -> {
                            Extent known = extent.await();
                            return known == null
                                            || known.rows() == 0
                                            || !fragment.columns().contains(name)
                                    ? null
                                    : sampler.summary(known, owner.table().column(name));
                        },
                        owner.changed()));
    }

    private Figure<Distribution> spread(String name) {
        Figure<Summary> summary = summary(name);
        return distributions.computeIfAbsent(
                name,
                key -> new Figure<>(
                        () -> {
                            Extent size = extent.await();
                            Summary known = summary.await();
                            return size == null || known == null
                                    ? null
                                    : sampler.distribution(size, owner.table().column(name), known);
                        },
                        owner.changed()));
    }
}
