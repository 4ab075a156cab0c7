package dev.atoll.exec;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Enforces a query's time limit while rows stream, which the sites' drivers do only until the first have come. The limit
 * holds for opening the result, and then for each wait for a row, since the application reads at its own pace.
 */
final class Alarm implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(200);

    private final Cancellation cancellation;
    private final long limit;
    private final Runnable end;
    private volatile long due;
    private volatile boolean waiting = true;

    Alarm(Context context) {
        cancellation = context.cancellation();
        limit = TimeUnit.SECONDS.toNanos(cancellation.timeoutSeconds());
        due = cancellation.deadline();
        end = limit == 0 ? () -> {} : context.pools().every(PERIOD, this::look);
    }

    /** The application has what it asked for. */
    void pause() {
        if (limit > 0) {
            waiting = false;
        }
    }

    /** The application asks for another row. */
    void resume() {
        if (limit > 0) {
            due = System.nanoTime() + limit;
            waiting = true;
        }
    }

    private void look() {
        long now = System.nanoTime();
        if (waiting && now - due > 0) {
            cancellation.expire();
        }
    }

    @Override
    public void close() {
        pause();
        end.run();
    }
}
