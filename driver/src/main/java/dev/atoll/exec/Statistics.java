package dev.atoll.exec;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.error.SiteDownException;
import dev.atoll.exec.statistics.TableFigures;
import dev.atoll.planner.Estimates;
import dev.atoll.site.SitePools;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An instance's figures about the data, for the planner. They are taken when a plan first asks for them, and kept fresh
 * in the background for as long as queries are planned or run from plans.
 */
public final class Statistics {
    private static final Logger LOG = LoggerFactory.getLogger(Statistics.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    private final SitePools pools;
    private final Map<TableName, TableFigures> tables = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();
    private volatile boolean wanted;

    public Statistics(SitePools pools) {
        this.pools = pools;
        pools.every(TICK, this::check);
    }

    public Estimates estimates(Catalog catalog) {
        return (table, fragment) -> figures(catalog, table).of(fragment);
    }

    /** Forgets what is known of the table, and measures it again. */
    public void analyze(Catalog catalog, Table table) {
        tables.remove(table.name());
        figures(catalog, table).measureAll();
        version.incrementAndGet();
    }

    /** Reports rows inserted, changed or deleted. Cheap enough for every statement. */
    public void noteWrite(Table table, long rows) {
        TableFigures figures = tables.get(table.name());
        if (figures != null && rows > 0) {
            figures.noteWrite(rows);
        }
    }

    /** Moves when figures have changed so much that plans should be made again. */
    public long version() {
        if (!wanted) {
            wanted = true;
        }
        return version.get();
    }

    private TableFigures figures(Catalog catalog, Table table) {
        TableFigures known = tables.get(table.name());
        if (known == null || !known.table().equals(table)) {
            known = new TableFigures(pools, catalog, table, version::incrementAndGet);
            tables.put(table.name(), known);
        }
        return known;
    }

    private void check() {
        if (!wanted) {
            return;
        }
        wanted = false;
        tables.forEach((name, figures) -> {
            try {
                if (figures.isCheckDue()) {
                    figures.check();
                }
            } catch (SiteDownException e) {
                LOG.debug("The statistics of {} stay as they are", name, e);
            } catch (SQLException e) {
                // Most likely the table is gone. If not, the next plan that needs it starts afresh.
                LOG.debug("The statistics of {} are dropped", name, e);
                tables.remove(name, figures);
            }
        });
    }
}
