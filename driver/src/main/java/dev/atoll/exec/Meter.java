package dev.atoll.exec;

import dev.atoll.plan.Measurement;
import java.time.Duration;

/** Counts what one site query moves, for {@code EXPLAIN ANALYZE}. Used by one thread at a time. */
final class Meter {
    private long rowsSent;
    private long bytesSent;
    private long rowsReceived;
    private long bytesReceived;
    private long nanos;

    void sent(long rows, long bytes) {
        rowsSent += rows;
        bytesSent += bytes;
    }

    void received(long rows, long bytes) {
        rowsReceived += rows;
        bytesReceived += bytes;
    }

    void took(long elapsed) {
        nanos += elapsed;
    }

    Measurement measurement() {
        return new Measurement(rowsSent, bytesSent, rowsReceived, bytesReceived, Duration.ofNanos(nanos));
    }
}
