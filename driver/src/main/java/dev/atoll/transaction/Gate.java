package dev.atoll.transaction;

import dev.atoll.error.SiteErrors;
import dev.atoll.site.Parallel;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds up commits across sites for a moment, so that a reader finds none half done. It locks the marker rows, which
 * every such commit must update, and so costs writers nothing while it is open. It never waits for a lock, so it takes
 * no part in deadlocks and is not stopped by a branch in doubt. Readers check the markers regardless: the gate only
 * keeps them from starving, and may open early or fail to close.
 */
final class Gate {
    static final Duration LONGEST_HOLD = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
    private static final Duration CLOSING = Duration.ofMillis(100);
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Rounds without a change after which a commit that has locked some of its rows is taken to wait for the rest. */
    private static final int STILL_ROUNDS = 3;

    /** A closed gate. */
    interface Hold {
        void open();
    }

    private record Post(Connection connection, Duration idleTimeout) {}

    /** One reader of an instance closes the gate at a time; the others get through beside it. */
    private final Semaphore turn = new Semaphore(1, true);

    private final Map<SiteState, Post> posts = new ConcurrentHashMap<>();
    private @Nullable Hold hold;
    private List<SiteState> closedAt = List.of();
    private long closedNanos;
    private long dueNanos;
    private volatile long openedNanos;
    private volatile long restUntilNanos = System.nanoTime();

    /** Closes the gate for at most {@code time}. Null if another reader still has it after {@code wait}. */
    @Nullable
    Hold close(List<SiteState> sites, Duration wait, Duration time) throws SQLException {
        try {
            if (!turn.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS)) {
                return null;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SiteErrors.interrupted(e);
        }
        LockSupport.parkNanos(restUntilNanos - System.nanoTime());
        Duration limit = time.compareTo(LONGEST_HOLD) < 0 ? time : LONGEST_HOLD;
        long start = System.nanoTime();
        try {
            drain(sites, limit);
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Reading without the gate", e);
            List.copyOf(posts.keySet()).forEach(this::leave);
            turn.release();
            return null;
        }
        synchronized (this) {
            closedAt = sites;
            closedNanos = start;
            dueNanos = System.nanoTime() + limit.toNanos();
            hold = new Hold() {
                @Override
                public void open() {
                    release(this);
                }
            };
            return hold;
        }
    }

    /** Locks rows as they come free, until no commit between these sites is half done or can become so. */
    private void drain(List<SiteState> sites, Duration limit) throws SQLException {
        record Round(Set<Long> locked, Markers markers) {}
        Pause pause = new Pause(CLOSING);
        List<Round> before = List.of();
        int still = 0;
        do {
            List<Round> rounds = Parallel.map(sites, site -> {
                Connection connection = post(site, limit);
                return new Round(
                        Set.copyOf(MarkerTable.lockFree(site, connection)), MarkerTable.read(site, connection));
            });
            Map<SiteState, Markers> readings = new HashMap<>();
            Set<Long> freeOnce = new HashSet<>();
            boolean stopped = true;
            for (int i = 0; i < sites.size(); i++) {
                Round round = rounds.get(i);
                readings.put(sites.get(i), round.markers());
                for (long slot : round.markers().bySlot().keySet()) {
                    // A slot can commit at two of these sites only if its row is free at both.
                    stopped &= round.locked().contains(slot) || freeOnce.add(slot);
                }
            }
            still = rounds.equals(before) ? still + 1 : 0;
            before = rounds;
            if ((stopped || still >= STILL_ROUNDS) && Markers.lags(readings).isEmpty()) {
                return;
            }
        } while (pause.next());
    }

    /** If this process stalls, the site closes the connection, so writers elsewhere do not stall with it. */
    private Connection post(SiteState site, Duration limit) throws SQLException {
        Duration idleTimeout = Duration.ofSeconds(limit.toSeconds() + 2);
        Post post = posts.get(site);
        if (post != null && post.idleTimeout().equals(idleTimeout)) {
            return post.connection();
        }
        Connection connection = post == null ? site.borrow() : post.connection();
        posts.put(site, new Post(connection, idleTimeout));
        connection.setAutoCommit(true);
        site.syntax().setIdleTimeout(connection, idleTimeout);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        return connection;
    }

    private synchronized void release(Hold which) {
        if (!which.equals(hold)) {
            return;
        }
        hold = null;
        for (SiteState site : closedAt) {
            try {
                site.commitLock().inTurn(Objects.requireNonNull(posts.get(site)).connection()::rollback);
            } catch (SQLException e) {
                leave(site);
            }
        }
        openedNanos = System.nanoTime();
        // Writers get at least half of the time.
        restUntilNanos = openedNanos + Math.min(openedNanos - closedNanos, LINGER_NANOS);
        turn.release();
    }

    /** Opens a gate whose time is up, and gives back connections that are no longer needed. */
    synchronized void tick() {
        long now = System.nanoTime();
        if (hold != null && now - dueNanos > 0) {
            release(hold);
        } else if (!posts.isEmpty() && now - openedNanos > LINGER_NANOS && turn.tryAcquire()) {
            List.copyOf(posts.keySet()).forEach(this::leave);
            turn.release();
        }
    }

    private void leave(SiteState site) {
        try (Connection connection = Objects.requireNonNull(posts.remove(site)).connection()) {
            site.commitLock().inTurn(connection::rollback);
            connection.setAutoCommit(true);
            site.syntax().setIdleTimeout(connection, null);
        } catch (SQLException e) {
            LOG.debug("The gate's connection to site {} had broken", site.name(), e);
        }
    }
}
