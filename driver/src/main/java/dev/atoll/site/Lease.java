package dev.atoll.site;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A pooled connection that a logical connection keeps between statements, with whatever it has built on it. While it
 * is parked the pool may take it back; using it again costs one compare-and-set.
 */
public final class Lease {
    private static final int BUSY = 0;
    private static final int LONG_BUSY = 1;
    private static final int PARKED = 2;
    private static final int LONG_PARKED = 3;
    private static final int ENDED = 4;

    private final AtomicInteger state = new AtomicInteger(BUSY);
    private final SitePool pool;
    private final Connection connection;
    private final boolean pooled;
    private final @Nullable Overdraft overdraft;
    private volatile boolean dedicated;
    private volatile @Nullable Cleanup cleanup;

    /** Undoes what the holder did to the connection. If it throws, the connection is not used again. */
    public interface Cleanup {
        void run() throws SQLException;
    }

    Lease(SitePool pool, Connection connection, @Nullable Overdraft overdraft, boolean dedicated) {
        this.dedicated = dedicated;
        pooled = !dedicated;
        this.pool = pool;
        this.connection = connection;
        this.overdraft = overdraft;
    }

    public Connection connection() {
        return connection;
    }

    /** Whether the connection is outside the pool, and so is never taken back. */
    public boolean isDedicated() {
        return dedicated;
    }

    /** Takes a connection that is in use out of the pool for good. */
    public synchronized void dedicate() {
        if (!dedicated && state.get() != ENDED) {
            dedicated = true;
            pool.writeOff(overdraft);
        }
    }

    /** Whether the connection came from HikariCP. */
    boolean wasPooled() {
        return pooled;
    }

    /** Sets what runs, on any thread, just before the connection goes back to the pool. */
    public void onReturn(Cleanup action) {
        cleanup = action;
    }

    /** Takes a parked lease up again. False if the pool has taken it back. */
    public boolean resume() {
        return state.compareAndSet(PARKED, BUSY) || state.compareAndSet(LONG_PARKED, BUSY);
    }

    /** Says that the connection is idle and outside any transaction. */
    public void park() {
        if (state.compareAndSet(BUSY, PARKED) || state.compareAndSet(LONG_BUSY, PARKED)) {
            // A waiter counts itself before it looks for parked leases, so one of the two sees the other.
            if (overdraft != null || pool.isWanted()) {
                reclaim();
            }
        }
    }

    /** Closes the connection for good, which makes the site roll back whatever is not prepared. */
    public synchronized void discard() {
        if (state.getAndSet(ENDED) != ENDED) {
            pool.end(this, overdraft, false);
        }
    }

    /** Gives up a parked lease. */
    public void end() {
        if (dedicated) {
            discard();
        } else {
            reclaim();
        }
    }

    /** Gives the connection back to the pool if it is parked. */
    boolean reclaim() {
        if (dedicated || !(state.compareAndSet(LONG_PARKED, ENDED) || state.compareAndSet(PARKED, ENDED))) {
            return false;
        }
        boolean clean = false;
        try {

            Cleanup action = cleanup;
            if (action != null) {
                action.run();
            }
            clean = true;
        } catch (SQLException ignored) {
            // The connection is closed instead.
        } finally {
            pool.end(this, overdraft, clean);
        }
        return true;
    }

    /** Notes that a sweep has passed; true if the lease has been parked since the one before. */
    boolean agesParked() {
        return !dedicated && !state.compareAndSet(PARKED, LONG_PARKED) && state.get() == LONG_PARKED;
    }

    /** Notes that a sweep has passed; true if the lease has been in use since the one before. */
    boolean agesBusy() {
        return !state.compareAndSet(BUSY, LONG_BUSY) && state.get() == LONG_BUSY;
    }
}
