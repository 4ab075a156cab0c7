package dev.atoll.transaction;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Whether transactions are committing across sites, and which transactions have to care. Only ever a hint. */
final class Activity {
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long HABIT_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long NEVER = Long.MIN_VALUE;

    private final Map<SiteState, Markers> lastSeen = new ConcurrentHashMap<>();

    /** By a transaction's first statement, when such a transaction last read several sites. */
    private final Cache<Object, Long> habits =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    private volatile long commitNanos = System.nanoTime() - 2 * RECENT_NANOS;
    private volatile long lookNanos = commitNanos;
    private volatile long lagNanos = commitNanos;

    /** Says that a reader has found a transaction committed at only some of its sites. */
    void sawLag() {
        lagNanos = System.nanoTime();
    }

    /** Whether a reader can expect its first snapshots to agree. */
    boolean expectsAgreement() {
        return System.nanoTime() - lagNanos > RECENT_NANOS;
    }

    void committed() {
        commitNanos = System.nanoTime();
    }

    void saw(SiteState site, Markers markers) {
        Markers before = lastSeen.put(site, markers);
        lookNanos = System.nanoTime();
        if (before == null ? !markers.bySlot().isEmpty() : !before.equals(markers)) {
            committed();
        }
    }

    private boolean isBusy() {
        return System.nanoTime() - commitNanos < RECENT_NANOS;
    }

    /** Whether a recent look has shown that nothing commits across sites. */
    boolean isQuiet() {
        return !isBusy() && System.nanoTime() - lookNanos < RECENT_NANOS;
    }

    /** Whether a transaction that begins this way should take all its snapshots with its first. */
    boolean opensAll(Object firstStatement) {
        if (!isBusy()) {
            return false;
        }
        Long spread = habits.getIfPresent(firstStatement);
        if (spread == null) {
            habits.put(firstStatement, NEVER);
        }
        return spread == null || (spread != NEVER && System.nanoTime() - spread < HABIT_NANOS);
    }

    void readSeveralSites(Object firstStatement) {
        habits.put(firstStatement, System.nanoTime());
    }
}
