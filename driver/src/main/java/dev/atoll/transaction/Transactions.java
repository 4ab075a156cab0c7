package dev.atoll.transaction;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.TransactionSyntax;
import dev.atoll.error.SiteDownException;
import dev.atoll.site.Parallel;
import dev.atoll.site.SitePools;
import dev.atoll.store.CatalogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The transaction layer of one instance. Its background work ends when the pools close. */
public final class Transactions {
    private record Tagged(String databaseId, String tag) {}

    private final SitePools pools;
    private final Supplier<Catalog> catalog;
    private final Parallel.Task<Site, Boolean> genuine;
    private final Map<Site, SiteState> states = new ConcurrentHashMap<>();
    private final Map<String, SiteState> latest = new ConcurrentHashMap<>();
    private final Set<Coordinator> coordinators = ConcurrentHashMap.newKeySet();
    private final Slots slots = new Slots();
    private final Activity activity = new Activity();
    private final Gate gate = new Gate();
    private final Decisions decisions = new Decisions(this);
    private final Recovery recovery = new Recovery(this, decisions);
    private volatile Tagged database = new Tagged("?", "");
    private volatile int defaultIsolation;

    public Transactions(SitePools pools, CatalogStore store) {
        this(pools, store::current, store::isGenuine);
    }

    /** Takes only what it needs of a {@link CatalogStore}. */
    public Transactions(SitePools pools, Supplier<Catalog> catalog, Parallel.Task<Site, Boolean> genuine) {
        this.genuine = genuine;
        this.pools = pools;
        this.catalog = catalog;
        pools.every(Recovery.PERIOD, recovery::poll);
        pools.every(Watchdog.TICK, gate::tick);
        pools.every(Watchdog.TICK, new Watchdog(this)::tick);
        pools.every(Sweeper.PERIOD, new Sweeper(this)::run);
    }

    /** The coordinator for a new logical connection. */
    public Coordinator open() {
        Coordinator coordinator = new Coordinator(this);
        coordinators.add(coordinator);
        return coordinator;
    }

    /** Creates the tables that transactions need at a site, unless they are there. */
    public void prepareSite(Site site) throws SQLException {
        var unused = new SiteState(pools, site).table(SiteState.MARKERS);
    }

    /** Drops those tables from a site that has left the database. */
    public void clearSite(Site site) throws SQLException {
        state(site).dropTables();
    }

    /** Whether each of these sites now shows every transaction that any of them showed before, and that wrote at both. */
    public boolean haveSameCommits(Collection<Site> sites) {
        try {
            List<SiteState> all = sites.stream().map(this::state).toList();
            Map<SiteState, Markers> first = new ConcurrentHashMap<>();
            Parallel.forEach(all, site -> first.put(site, MarkerTable.read(site)));
            Map<SiteState, Markers> second = new HashMap<>();
            for (Markers.Lag lag : Markers.lags(first)) {
                Markers behind =
                        second.containsKey(lag.behind()) ? second.get(lag.behind()) : MarkerTable.read(lag.behind());
                second.put(lag.behind(), behind);
                if (behind.row(lag.slot()).peers().getOrDefault(lag.ahead().tag(), 0L) < lag.sequence()) {
                    return false;
                }
            }
            return true;
        } catch (SQLException unreadable) {
            return false;
        }
    }

    /** The branches in doubt at the sites that are up. */
    public List<InDoubt> inDoubt() {
        return recovery.inDoubt();
    }

    /** The operator's decision. Refused, and the branches settled rightly, if it goes against a known outcome. */
    public void decide(String xid, boolean commit) throws SQLException {
        recovery.decide(xid, commit);
    }

    /** Sites that differ only in whether they vote share a state. */
    @SuppressWarnings("ReferenceEquality") // Nearly always the same object; a different one only costs a look-up.
    SiteState state(Site site) {
        SiteState known = latest.get(site.name());
        if (known == null || (known.site() != site && !known.site().equals(site))) {
            Site key = new Site(site.name(), site.url(), site.dbms(), true, site.incarnation());
            known = states.computeIfAbsent(key, unused -> new SiteState(pools, site));
            latest.put(site.name(), known);
        }
        return known;
    }

    /** In the order of their names. */
    List<SiteState> sites() {
        return catalog().sites().values().stream()
                .sorted(Comparator.comparing(Site::name))
                .map(this::state)
                .toList();
    }

    /** Whether the site answers, and is the one that the catalog names: an empty replacement knows no decisions. */
    boolean isGenuine(SiteState site) {
        try {
            return site.isUp() && genuine.run(site.site());
        } catch (SQLException e) {
            return false;
        }
    }

    String databaseTag() {
        Catalog current = catalog();
        Tagged known = database;
        if (!known.databaseId().equals(current.databaseId())) {
            known = new Tagged(current.databaseId(), TransactionId.tag(current));
            database = known;
        }
        return known.tag();
    }

    /** The level that a plain connection would have: the entry's, if that speaks the dialect. */
    int defaultIsolation() throws SQLException {
        if (defaultIsolation == 0) {
            Site entry = pools.entry();
            if (entry.dbms() != catalog().dialect() || !pools.isUp(entry)) {
                return dialect().defaultIsolation();
            }
            try (Connection connection = pools.borrow(entry)) {
                defaultIsolation = connection.getTransactionIsolation();
            } catch (SiteDownException e) {
                return dialect().defaultIsolation();
            }
        }
        return defaultIsolation;
    }

    /** Whether the site itself refuses a write as the dialect would. An ordinary database is left to do as it does. */
    boolean enforcesReadOnly(Site site) {
        Catalog current = catalog();
        return current.version() == 0
                || (site.dbms() == current.dialect() && dialect().enforcesReadOnly());
    }

    Catalog catalog() {
        return catalog.get();
    }

    TransactionSyntax dialect() {
        return Dialect.of(catalog().dialect()).transactions();
    }

    SitePools pools() {
        return pools;
    }

    Slots slots() {
        return slots;
    }

    Activity activity() {
        return activity;
    }

    Gate gate() {
        return gate;
    }

    Decisions decisions() {
        return decisions;
    }

    Recovery recovery() {
        return recovery;
    }

    Set<Coordinator> coordinators() {
        return coordinators;
    }

    void closed(Coordinator coordinator) {
        coordinators.remove(coordinator);
    }
}
