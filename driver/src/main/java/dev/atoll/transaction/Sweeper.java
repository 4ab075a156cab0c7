package dev.atoll.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the marker rows of slots that are no longer used. It does so in one ordinary transaction over all their
 * sites, whose own marker then tells a reader that sees the removal at only some of them.
 */
final class Sweeper {
    static final Duration PERIOD = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

    /** A sweep leaves a slot of its own behind, so it has to remove more. */
    private static final int FEWEST_SLOTS = 4;

    private final Transactions instance;

    /** By slot, its rows at the last run. */
    private Map<Long, Map<SiteState, Markers.Row>> before = Map.of();

    Sweeper(Transactions instance) {
        this.instance = instance;
    }

    /** Removes the slots that have not changed since the last run. */
    synchronized void run() {
        try {
            List<SiteState> sites = instance.sites();
            if (sites.size() > 1) {
                remove(findIdle(sites));
            }
        } catch (SQLException e) {
            LOG.debug("The markers will be swept later", e);
        }
    }

    private Map<Long, Map<SiteState, Markers.Row>> findIdle(List<SiteState> sites) throws SQLException {
        Map<SiteState, Markers> readings = new HashMap<>();
        Set<Long> needed = new HashSet<>();
        for (SiteState site : sites.stream().filter(SiteState::isUp).toList()) {
            readings.put(site, MarkerTable.read(site));
            site.prepared().stream()
                    .flatMap(name -> TransactionId.ofBranch(name, instance.databaseTag(), site).stream())
                    .forEach(id -> needed.add(id.slot()));
        }
        // A decision is needed until every site that took part is seen to have it.
        Markers.lags(readings).forEach(lag -> needed.add(lag.slot()));
        Set<String> unseen = sites.stream()
                .filter(site -> !readings.containsKey(site))
                .map(SiteState::tag)
                .collect(Collectors.toSet());
        Map<Long, Map<SiteState, Markers.Row>> now = new TreeMap<>();
        readings.forEach((site, markers) -> markers.bySlot().forEach((slot, row) -> {
            if (!Collections.disjoint(row.peers().keySet(), unseen)) {
                needed.add(slot);
            } else if (row.sequence() > 0) {
                now.computeIfAbsent(slot, key -> new HashMap<>()).put(site, row);
            }
        }));
        Map<Long, Map<SiteState, Markers.Row>> idle = new TreeMap<>(now);
        idle.entrySet()
                .removeIf(slot ->
                        needed.contains(slot.getKey()) || !slot.getValue().equals(before.get(slot.getKey())));
        before = now;
        return idle;
    }

    private void remove(Map<Long, Map<SiteState, Markers.Row>> idle) throws SQLException {
        if (idle.size() < FEWEST_SLOTS) {
            return;
        }
        try (Coordinator coordinator = instance.open()) {
            coordinator.setIsolation(Connection.TRANSACTION_READ_COMMITTED);
            coordinator.setAutoCommit(false);
            for (Map.Entry<Long, Map<SiteState, Markers.Row>> slot : idle.entrySet()) {
                for (Map.Entry<SiteState, Markers.Row> row : slot.getValue().entrySet()) {
                    try (Agent agent = coordinator.acquire(row.getKey().site(), Access.WRITE);
                            Statement statement = agent.connection().createStatement()) {
                        String delete = MarkerTable.delete(
                                row.getKey(), slot.getKey(), row.getValue().sequence());
                        if (statement.executeUpdate(delete) == 0) {
                            // The slot was used after all, or another instance is sweeping. Closing rolls back.
                            return;
                        }
                    }
                }
            }
            coordinator.commit();
        }
    }
}
