package dev.atoll.store;

import java.time.Duration;

/**
 * The time for which an instance's catalog is known to lack no failover. It starts when a read of a majority of the
 * sites starts. A failover is first made known to a majority and then waits out a term, so whoever holds a lease after
 * that has heard of it.
 */
public final class CatalogLease {
    /** All instances must agree on this, so it is no setting. */
    public static final Duration TERM = Duration.ofMillis(1_500);

    /** A moment by both clocks: the monotonic one stands still while the machine sleeps, and the other can be set. */
    record Moment(long nanos, long millis) {
        static Moment now() {
            return new Moment(System.nanoTime(), System.currentTimeMillis());
        }
    }

    private volatile Moment end = Moment.now();
    private volatile boolean refused;

    CatalogLease() {}

    /** Costs no I/O. The catalog that it vouches for is the one that the store gives after this call. */
    public boolean isLive() {
        Moment until = end;
        return System.nanoTime() - until.nanos() < 0 && System.currentTimeMillis() < until.millis();
    }

    /** Whether it has run out, and the last try to renew it found no majority. */
    public boolean isRefused() {
        return refused && !isLive();
    }

    /** After the store has adopted what the majority knew. */
    synchronized void renew(Moment asked) {
        Moment until = new Moment(asked.nanos() + TERM.toNanos(), asked.millis() + TERM.toMillis());
        end = until.nanos() - end.nanos() > 0 ? until : end;
        refused = false;
    }

    void refuse() {
        refused = true;
    }
}
