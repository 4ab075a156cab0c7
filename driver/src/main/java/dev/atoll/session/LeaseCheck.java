package dev.atoll.session;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Outage;
import dev.atoll.catalog.Site;
import dev.atoll.error.FailoverErrors;
import dev.atoll.exec.Cursor;
import dev.atoll.store.CatalogStore;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.CommitCondition;
import dev.atoll.transaction.Coordinator;
import java.sql.SQLException;
import java.util.Map;

/**
 * Stops the statements of one snapshot from using copies that a failover may have made stale. A failover retires no
 * name at the sites, so this is what fences them; see {@code docs/availability.md}.
 */
final class LeaseCheck implements CommitCondition {
    private final CatalogStore store;
    private final long version;

    /** Whether the snapshot withholds every copy, and so needs no lease. */
    private final boolean unleased;

    private final boolean staleReads;

    LeaseCheck(CatalogStore store, long version, boolean unleased, boolean staleReads) {
        this.store = store;
        this.version = version;
        this.unleased = unleased;
        this.staleReads = staleReads;
    }

    /** Before a statement that may use copies. */
    void admit(Coordinator coordinator, Access access) throws SQLException {
        if (!unleased) {
            confirm(access);
            coordinator.requireAtCommit(this);
        }
    }

    /**
     * After a query of several sites, before its first row. Markers do not show a transaction that skipped a stale copy,
     * so the query could have seen it at one site and not there. Closes the cursor if it throws.
     */
    void confirm(Cursor opened, Access access) throws SQLException {
        try {
            confirm(access);
        } catch (SQLException e) {
            try (opened) {
                throw e;
            }
        }
    }

    /** Returns if, up to now, no write has skipped a copy that the snapshot can use. */
    private void confirm(Access access) throws SQLException {
        if (unleased) {
            return;
        } else if (!store.holdsLease() && !(staleReads && access == Access.READ)) {
            throw FailoverErrors.leaseEnded();
        }
        Catalog latest = store.current();
        if (latest.version() != version) {
            for (Map.Entry<String, Outage> outage : latest.outages().entrySet()) {
                if (outage.getValue().version() > version) {
                    throw FailoverErrors.overtaken(outage.getKey());
                }
            }
        }
    }

    /**
     * By now the transaction holds its rows at every copy, and has read nothing that a write has skipped. So it may
     * commit however much later. Whoever takes over after a failover waits for those rows.
     */
    @Override
    public void require(Site site) throws SQLException {
        if (!store.holdsLease()) {
            throw FailoverErrors.leaseEnded();
        }
        Outage outage = store.current().outages().get(site.name());
        if (outage != null && outage.version() > version) {
            throw FailoverErrors.overtaken(site.name());
        }
    }
}
