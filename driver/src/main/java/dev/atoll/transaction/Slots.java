package dev.atoll.transaction;

import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * An instance's slots. A slot serves one transaction at a time and has one marker row at each site, which that
 * transaction updates, so the marker table grows with the number of concurrent commits and not with time.
 */
final class Slots {
    /** Well below the time after which {@link Sweeper} removes a slot's rows. */
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Used again only after a transaction that finished at all its sites, or prepared at none. */
    static final class Slot {
        private final long id = RANDOM.nextLong() >>> 2;

        /** By the tags of two sites, the last sequence number that committed at both. */
        private final Map<String, Map<String, Long>> shared = new HashMap<>();

        private long sequence;
        private long releasedAt;
        private long usedAtNanos = System.nanoTime();

        long id() {
            return id;
        }

        long sequence() {
            return sequence;
        }

        /** A long transaction may have held the slot while its rows were swept, at all sites at once. */
        void noticeSweep(Transactions instance) throws SQLException {
            if (System.nanoTime() - usedAtNanos > IDLE_NANOS) {
                for (SiteState site : instance.sites()) {
                    if (shared.containsKey(site.tag())
                            && site.isUp()
                            && MarkerTable.read(site).row(id).equals(Markers.NONE)) {
                        shared.clear();
                    }
                }
            }
        }

        /** The statement that records, at one of its sites, that the current transaction committed at all of them. */
        String marker(SiteState site, List<SiteState> sites) throws SQLException {
            boolean first = !shared.containsKey(site.tag());
            Map<String, Long> peers = shared.computeIfAbsent(site.tag(), tag -> new TreeMap<>());
            for (SiteState peer : sites) {
                if (!peer.tag().equals(site.tag())) {
                    peers.put(peer.tag(), sequence);
                }
            }
            usedAtNanos = System.nanoTime();
            return first
                    ? MarkerTable.insert(site, id, sequence, peers)
                    : MarkerTable.update(site, id, sequence, peers);
        }
    }

    private final Deque<Slot> free = new ArrayDeque<>();
    private final Set<Long> taken = ConcurrentHashMap.newKeySet();
    private volatile long clock;

    /** Counts releases. */
    long clock() {
        return clock;
    }

    /**
     * @param releasedBy the clock when the transaction began, if it reads a snapshot: it could not update a row that
     *     was changed after that
     */
    synchronized Slot take(long releasedBy) {
        long now = System.nanoTime();
        free.removeIf(slot -> now - slot.usedAtNanos > IDLE_NANOS);
        Slot slot = free.stream()
                .filter(candidate -> candidate.releasedAt <= releasedBy)
                .findFirst()
                .orElseGet(Slot::new);
        free.remove(slot);
        taken.add(slot.id);
        slot.sequence++;
        return slot;
    }

    /** Whether a transaction of this instance is still at work with the slot, however slowly. */
    boolean isTaken(long id) {
        return taken.contains(id);
    }

    void abandon(Slot slot) {
        taken.remove(slot.id);
    }

    synchronized void release(Slot slot) {
        taken.remove(slot.id);
        slot.releasedAt = clock + 1;
        clock = slot.releasedAt;
        free.push(slot);
    }
}
