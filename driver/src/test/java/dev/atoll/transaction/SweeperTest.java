package dev.atoll.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Site;
import dev.atoll.site.AtollUrl;
import dev.atoll.site.SitePools;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SweeperTest {
    @Test
    void removesIdleSlotsInAWayThatReadersNotice() throws SQLException {
        Map<String, Site> sites = new HashMap<>();
        for (String name : List.of("home", "b")) {
            sites.put(name, new Site(name, "jdbc:h2:mem:" + UUID.randomUUID(), Dbms.H2, true, name));
        }
        Catalog catalog = new Catalog("test", 1, Dbms.H2, sites, Map.of(), Map.of(), Map.of(), Map.of());
        try (SitePools pools = SitePools.open(AtollUrl.parse("jdbc:atoll:h2:mem:", new Properties()))) {
            Transactions instance = new Transactions(pools, () -> catalog, site -> true);
            SiteState home = instance.state(catalog.site("home"));
            SiteState b = instance.state(catalog.site("b"));
            Markers oldest = MarkerTable.read(b);
            for (int i = 0; i < 5; i++) {
                commitTwice(new Transactions(pools, () -> catalog, site -> true), sites.values());
            }
            assertThat(MarkerTable.read(home).bySlot()).hasSize(5);

            Sweeper sweeper = new Sweeper(instance);
            sweeper.run();
            assertThat(MarkerTable.read(home).bySlot())
                    .as("not yet known to be idle")
                    .hasSize(5);
            sweeper.run();

            Markers swept = MarkerTable.read(home);
            assertThat(swept.bySlot()).as("the sweep's own").hasSize(1);
            assertThat(Markers.lags(Map.of(home, swept, b, MarkerTable.read(b))))
                    .isEmpty();
            assertThat(Markers.lags(Map.of(home, swept, b, oldest))).isNotEmpty();
        }
    }

    private static void commitTwice(Transactions instance, Collection<Site> sites) throws SQLException {
        try (Coordinator coordinator = instance.open()) {
            for (int i = 0; i < 2; i++) {
                coordinator.begin();
                for (Site site : sites) {
                    coordinator.acquire(site, Access.WRITE).close();
                }
                coordinator.commit();
            }
        }
    }
}
