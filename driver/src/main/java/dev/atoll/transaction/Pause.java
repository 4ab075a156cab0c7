package dev.atoll.transaction;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Growing waits between the tries of something that others will soon make possible. */
final class Pause {
    private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final long start = System.nanoTime();
    private final long patience;
    private long nanos = TimeUnit.MICROSECONDS.toNanos(100);

    Pause(Duration patience) {
        this.patience = patience.toNanos();
    }

    /** Waits, or returns false if the time is up. */
    boolean next() {
        if (System.nanoTime() - start > patience) {
            return false;
        }
        LockSupport.parkNanos(nanos);
        nanos = Math.min(nanos + nanos / 2, LONGEST_NANOS);
        return true;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
