package dev.atoll.admin.failover;

import dev.atoll.admin.Admin;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Demotion;
import dev.atoll.catalog.Outage;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.Schemas;
import dev.atoll.site.Parallel;
import dev.atoll.site.SitePools;
import dev.atoll.store.CatalogStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An instance's watch over the sites. Every instance keeps it, and any may act; see {@code docs/availability.md}. */
public final class Failover {
    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);
    private static final Duration PING = Duration.ofMillis(250);
    private static final Duration LOOK = Duration.ofMillis(100);
    private static final Duration CHORES = Duration.ofSeconds(1);

    /** A connection that is refused once or twice is no lost site. */
    private static final Duration GRACE = Duration.ofMillis(500);

    /** After a failure that trying again at once would not mend, such as a lack of rights. */
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Admin admin;
    private final SitePools pools;
    private final CatalogStore store;
    private final Demotions demotions;
    private final Probation probation = new Probation();

    private volatile long restUntil = System.nanoTime();
    private volatile @Nullable String complaint;

    public Failover(Admin admin) {
        this.admin = admin;
        pools = admin.pools();
        store = admin.store();
        demotions = new Demotions(store, pools::isUp);
    }

    public void start() {
        pools.every(PING, this::ping);
        pools.every(LOOK, () -> quietly("A failover", this::act));
        pools.every(CHORES, () -> quietly("Letting a site back", this::admit));
        // A change whose site was lost keeps its tables frozen until it is undone.
        pools.every(CHORES, () -> quietly("Settling a change", admin::recover));
    }

    /** {@code ALTER SITE ... FAILOVER}. Returns once writes go on without the site's copies. */
    public void declareLost(Site site) throws SQLException {
        // So that no copy is promoted at a site that is lost too.
        Parallel.each(List.copyOf(store.current().sites().values()), store::isReplaced);
        if (store.hasMajority() || demotions.force(site.name())) {
            demotions.run(Set.of(site.name()));
        } else {
            LOG.warn(
                    "Site {} counts as lost once the other sites that do not answer are declared lost too",
                    site.name());
        }
    }

    /** Whether the site's stale copies may be caught up now. */
    public boolean mayRejoin(Site site) {
        Catalog catalog = store.current();
        noteOutage(catalog, site);
        try {
            return pools.isUp(site)
                    && !catalog.isBeingLost(site.name())
                    && probation.isOver(site.name(), System.nanoTime())
                    && store.isGenuine(site);
        } catch (SQLException lostAgain) {
            return false;
        }
    }

    private void ping() {
        Catalog catalog = store.current();
        if (store.isLeased()) {
            catalog.sites().values().forEach(pools::watch);
        }
        catalog.sites().values().forEach(site -> noteOutage(catalog, site));
    }

    private void noteOutage(Catalog catalog, Site site) {
        Outage outage = catalog.outages().get(site.name());
        if (outage != null && !outage.pending()) {
            probation.note(site.name(), outage.version(), pools.isUp(site), System.nanoTime());
        }
    }

    private void act() throws SQLException {
        Catalog catalog = store.current();
        Set<String> lost = new TreeSet<>();
        for (Site site : catalog.sites().values()) {
            if ((pools.isReplaced(site) || pools.downtime(site).compareTo(GRACE) > 0)
                    && Demotion.applies(catalog, Set.of(site.name()), name -> pools.isUp(catalog.site(name)))) {
                lost.add(site.name());
            }
        }
        boolean due = !lost.isEmpty() || catalog.outages().values().stream().anyMatch(Outage::pending);
        if (!due || System.nanoTime() - restUntil < 0 || store.lease().isRefused()) {
            return;
        }
        try {
            // This instance may have been paused, and so be the last to know.
            if (store.hasMajority() && store.current().version() == catalog.version()) {
                demotions.run(lost);
            }
        } catch (SQLException e) {
            restUntil = System.nanoTime() + REST_NANOS;
            throw e;
        }
    }

    /** Finds the sites that have been emptied and takes them on afresh, and gives a site that is back its vote. */
    private void admit() throws SQLException {
        Catalog catalog = store.current();
        boolean watches = store.isLeased() || !catalog.outages().isEmpty();
        List<Site> sites = catalog.sites().values().stream()
                .filter(site -> pools.isReplaced(site) || (watches && pools.isUp(site)))
                .toList();
        Parallel.each(sites, store::isReplaced);
        for (Site site : sites) {
            Outage outage = catalog.outages().get(site.name());
            if (pools.isReplaced(site)) {
                new Replacement(admin).adoptIfHarmless(site);
            } else if (outage != null && outage.owedVote() && mayRejoin(site)) {
                restoreVote(site);
            }
        }
    }

    void restoreVote(Site site) throws SQLException {
        store.update(latest -> {
            Outage outage = latest.outages().get(site.name());
            return outage == null
                            || outage.pending()
                            || !outage.owedVote()
                            || !site.equals(latest.sites().get(site.name()))
                    ? latest
                    : latest.withSite(site.withVoting(true))
                            .withOutage(site.name(), new Outage(outage.version(), false, false));
        });
    }

    private void quietly(String what, Schemas.Work work) {
        try {
            work.run();
        } catch (SQLException e) {
            if (Objects.equals(e.getMessage(), complaint) || pools.isClosed()) {
                LOG.debug("{} will be tried again", what, e);
            } else {
                LOG.warn("{} will be tried again: {}", what, e.getMessage());
            }
            complaint = e.getMessage();
        }
    }
}
