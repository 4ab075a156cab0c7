package dev.atoll.exec;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.planner.Estimates;
import dev.atoll.site.SitePools;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** An instance's figures about the data, for the planner. */
public final class Statistics {
    private final SitePools pools;
    private final Map<String, Double> counts = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();

    public Statistics(SitePools pools) {
        this.pools = pools;
    }

    public Estimates estimates(Catalog catalog) {
        return (table, fragment) -> new Estimates.FragmentStatistics() {
            @Override
            public double rows() {
                return counts.computeIfAbsent(fragment.primary().fencedName(), name -> count(catalog, fragment));
            }

            @Override
            public Estimates.ColumnStatistics column(String name) {
                return new Estimates.ColumnStatistics(rows(), 0, 8, null, null);
            }

            @Override
            public double selectivity(Condition condition) {
                return condition.equals(Condition.TRUE) ? 1 : 0.25;
            }
        };
    }

    public void analyze(Catalog catalog, Table table) throws SQLException {
        table.layout().fragments().forEach(fragment -> counts.remove(fragment.primary().fencedName()));
        version.incrementAndGet();
    }

    public void noteWrite(Table table, long rows) {}

    public long version() {
        return version.get();
    }

    private double count(Catalog catalog, Fragment fragment) {
        try (Connection connection = pools.borrow(catalog.site(fragment.primary().site()));
                PreparedStatement query = connection.prepareStatement("SELECT COUNT(*) FROM " + fragment.primary().fencedName());
                ResultSet row = query.executeQuery()) {
            return row.next() ? Math.max(1, row.getLong(1)) : 1;
        } catch (SQLException e) {
            return 1000;
        }
    }
}
