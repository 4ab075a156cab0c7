package dev.atoll.transaction;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Whether transactions are committing across sites, and which transactions have to care. Only ever a hint. */
final class Activity {
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long HABIT_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long JUST_NOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Enough that a read which has to start again is outweighed by those that were cheaper. */
    private static final int STILL_LOOKS = 64;

    private static final long NEVER = Long.MIN_VALUE;

    private final Map<SiteState, Markers> lastSeen = new ConcurrentHashMap<>();

    /** By a transaction's first statement, when such a transaction last read several sites. */
    private final Cache<Object, Long> habits =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    private volatile long commitNanos = System.nanoTime() - 2 * RECENT_NANOS;
    private volatile long lookNanos = commitNanos;
    private volatile long lagNanos = commitNanos;
    private final AtomicInteger looksSinceCommit = new AtomicInteger();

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
        looksSinceCommit.set(0);
    }

    /** Markers read earlier that agree, if many quick queries in a row have found them unchanged; else null. */
    @Nullable
    Map<SiteState, Markers> stillMarkers(List<SiteState> sites) {
        if (looksSinceCommit.get() < STILL_LOOKS || System.nanoTime() - lookNanos > JUST_NOW_NANOS) {
            return null;
        }
        Map<SiteState, Markers> readings = new HashMap<>();
        for (SiteState site : sites) {
            Markers markers = lastSeen.get(site);
            if (markers == null) {
                return null;
            }
            readings.put(site, markers);
        }
        return Markers.lags(readings).isEmpty() ? readings : null;
    }

    void saw(SiteState site, Markers markers) {
        Markers before = lastSeen.put(site, markers);
        lookNanos = System.nanoTime();
        if (before == null ? !markers.bySlot().isEmpty() : !before.equals(markers)) {
            committed();
        } else if (looksSinceCommit.get() < STILL_LOOKS) {
            looksSinceCommit.incrementAndGet();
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
