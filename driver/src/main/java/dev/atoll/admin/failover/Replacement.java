package dev.atoll.admin.failover;

import dev.atoll.admin.Admin;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Demotion;
import dev.atoll.catalog.Site;
import dev.atoll.error.FailoverErrors;
import dev.atoll.site.SitePools;
import dev.atoll.site.SiteUrls;
import dev.atoll.store.Addresses;
import dev.atoll.store.CatalogStore;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts another database in a site's place: the same one at a new address, a copy of it, or an empty one. */
public final class Replacement {
    private static final Logger LOG = LoggerFactory.getLogger(Replacement.class);

    private final Admin admin;
    private final SitePools pools;
    private final CatalogStore store;

    public Replacement(Admin admin) {
        this.admin = admin;
        pools = admin.pools();
        store = admin.store();
    }

    /** {@code ALTER SITE ... URL}. */
    public void readdress(Site site, String url) throws SQLException {
        if (SiteUrls.check(url) != site.dbms()) {
            throw FailoverErrors.badAddress(
                    site.name(), "it is of another DBMS; CREATE SITE for it, and DISTRIBUTE the tables there");
        }
        Addresses addresses = store.addresses();
        Site moved = addresses.anchored(site.withUrl(url));
        if (addresses.isOnCopy()) {
            addresses.storeAll(moved);
            return;
        }
        switch (addresses.examine(site, moved)) {
            case SAME -> addresses.move(moved);
            case COPY -> {
                requireReplaceable(site, "it is a copy, and the original still answers");
                admin.failover().declareLost(site);
                addresses.move(moved);
            }
            case SUCCESSOR -> {
                // It may be an old backup, so its copies must be compared before they are read.
                if (Demotion.applies(store.current(), Set.of(site.name()), name -> true)) {
                    admin.failover().declareLost(site);
                }
                addresses.move(moved);
            }
            case EMPTY -> {
                requireReplaceable(site, "that database is empty");
                if (site.name().equals(Site.HOME) && !store.isReplaced(site) && pools.probe(site)) {
                    throw FailoverErrors.badAddress(
                            site.name(),
                            "that database is empty, and the plain tables would be left behind; give it a copy of home");
                }
                admin.failover().declareLost(site);
                adopt(site, moved);
            }
        }
    }

    /**
     * Takes on the empty database that answers at the site's address. If the old one had the only copy of anything, it
     * may yet be restored, so only the operator gives it up.
     */
    void adoptIfHarmless(Site site) throws SQLException {
        Catalog catalog = store.current();
        if (!catalog.isBeingLost(site.name())
                && currentAt(catalog, site).findAny().isEmpty()
                && store.addresses().isEmpty(site)) {
            adopt(site, site);
        }
    }

    private void adopt(Site old, Site address) throws SQLException {
        if (old.name().equals(Site.HOME)) {
            LostShells.rebuild(admin, address);
        }
        Site fresh = store.addresses().replace(old, address, latest -> {
            if (latest.isBeingLost(old.name())
                    || currentAt(latest, old).findAny().isPresent()) {
                throw FailoverErrors.badAddress(old.name(), "some of its copies are still current; try again");
            }
            return latest;
        });
        admin.prepareSite(fresh);
        admin.failover().restoreVote(fresh);
        LOG.warn("Site {} is now an empty database, whose copies will be built afresh", old.name());
    }

    private void requireReplaceable(Site site, String because) throws SQLException {
        Catalog after = Demotion.apply(store.refresh(), Set.of(site.name()), name -> true);
        Optional<String> only = currentAt(after, site).findFirst();
        if (only.isPresent()) {
            throw FailoverErrors.badAddress(
                    site.name(),
                    "%s, while the site has the only current copy of fragment %s; give that table COPIES or drop it, or stop the old database and restore it there"
                            .formatted(because, only.get()));
        }
    }

    private static Stream<String> currentAt(Catalog catalog, Site site) {
        return catalog.tables().values().stream()
                .flatMap(table -> table.fragments().stream()
                        .filter(fragment -> fragment.copyAt(site.name()).isPresent())
                        .map(fragment -> fragment.name() + " of " + table.name()));
    }
}
