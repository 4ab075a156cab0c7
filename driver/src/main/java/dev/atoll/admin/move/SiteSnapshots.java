package dev.atoll.admin.move;

import dev.atoll.admin.Admin;
import dev.atoll.catalog.Catalog;
import dev.atoll.replication.SiteConnections;
import dev.atoll.sql.SiteNames;
import dev.atoll.transaction.Coordinator;
import dev.atoll.transaction.ReadScope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Snapshots of some sites, which all see the same transactions. */
public final class SiteSnapshots implements SiteConnections, AutoCloseable {
    private final Admin admin;
    private final Catalog catalog;
    private final ReadScope scope;
    private final Map<String, Connection> connections = new HashMap<>();
    private boolean limited;

    /** The coordinator is in auto-commit mode, and serves nothing else meanwhile. */
    public SiteSnapshots(Admin admin, Coordinator coordinator, Catalog catalog, Set<String> sites) throws SQLException {
        this.admin = admin;
        this.catalog = catalog;
        coordinator.startStatement(SiteSnapshots.class);
        scope = coordinator.read(new ReadScope.Needs(
                sites.stream().map(catalog::site).collect(Collectors.toSet()), Set.of(), true, false));
        boolean opened = false;
        try {
            for (String site : sites) {
                connections.put(site, scope.agent(catalog.site(site)).connection());
            }
            opened = true;
        } finally {
            if (!opened) {
                scope.close();
            }
        }
    }

    /** Has the sites end the snapshots if this instance falls silent, since their locks would keep tables frozen. */
    void endAfterSilence(Duration silence) throws SQLException {
        limited = true;
        for (String site : connections.keySet()) {
            setIdleTimeout(site, silence);
        }
    }

    private void setIdleTimeout(String site, @Nullable Duration timeout) throws SQLException {
        admin.pools().dialect(catalog.site(site)).transactions().setIdleTimeout(at(site), timeout);
    }

    @Override
    public Connection at(String site) {
        return Objects.requireNonNull(connections.get(site), site);
    }

    @Override
    public SiteNames names(String site) throws SQLException {
        return admin.names(catalog.site(site));
    }

    @Override
    public void close() throws SQLException {
        for (String site : limited ? connections.keySet() : Set.<String>of()) {
            try {
                setIdleTimeout(site, null);
            } catch (SQLException broken) {
                // The limit ends with the session, or with its failed transaction.
            }
        }
        scope.close();
    }
}
