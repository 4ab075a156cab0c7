package dev.atoll.exec.write.scratch;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.error.SiteDownException;
import dev.atoll.error.WriteErrors;
import dev.atoll.exec.Context;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement's scratch tables, of which it uses one at a time. It takes a connection only if it needs one. */
public final class Scratches implements AutoCloseable {
    private final Context context;
    private final Workbenches workbenches;
    private @Nullable Workbench bench;
    private boolean inChunks;

    public Scratches(Context context, Workbenches workbenches) {
        this.context = context;
        this.workbenches = workbenches;
    }

    /** Says that the statement will be evaluated in several pieces, which must all see one time of day. */
    public void expectChunks() {
        inChunks = true;
    }

    /** An empty table. The one that was opened before is no longer usable. */
    public Scratch open(Table table, Scratch.Rules rules, List<ColumnType> extras) throws SQLException {
        Workbench ready = bench(table);
        if (inChunks) {
            ready.holdClock();
        }
        return new Scratch(context, ready, ready.table(table, rules, extras));
    }

    /** A connection to a site of the dialect, for a query about the table's rows that reads no table. */
    public Connection connection(Table table) throws SQLException {
        return bench(table).use();
    }

    /** Only {@code home} is sure to have the sequences and routines that a default may use. */
    private Workbench bench(Table table) throws SQLException {
        if (bench != null) {
            return bench;
        }
        Catalog catalog = context.catalog();
        List<Site> sites = catalog.sites().values().stream()
                .filter(site ->
                        catalog.speaksDialect(site.name()) && context.pools().isUp(site))
                .sorted(Comparator.comparing((Site site) -> !site.name().equals(Site.HOME))
                        .thenComparing(context.pools()::latency))
                .toList();
        SQLException failure = null;
        for (Site site : sites) {
            try {
                bench = workbenches.take(site);
                return bench;
            } catch (SiteDownException down) {
                failure = down;
            }
        }
        throw failure == null ? WriteErrors.noDialectSite(table.name()) : failure;
    }

    @Override
    public void close() {
        if (bench != null) {
            workbenches.giveBack(bench);
            bench = null;
        }
    }
}
