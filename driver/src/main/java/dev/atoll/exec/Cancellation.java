package dev.atoll.exec;

import dev.atoll.error.Errors;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Lets another thread, or a time limit, stop one execution at every site where it runs. */
public final class Cancellation {
    private static final String STATE = "57014";

    private final int timeoutSeconds;
    private final long deadline;
    private final Set<Statement> running = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private volatile boolean cancelled;

    /** @param timeoutSeconds 0 for no limit */
    public Cancellation(int timeoutSeconds) {
        this.timeoutSeconds = timeoutSeconds;
        this.deadline = timeoutSeconds == 0 ? 0 : System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    /** Stops the statements that are running, and refuses further ones. */
    public void cancel() {
        cancelled = true;
        // Under the lock, so that no statement is cancelled after its connection has gone on to other work.
        synchronized (running) {
            for (Statement statement : running) {
                try {
                    statement.cancel();
                } catch (SQLException closedMeanwhile) {
                    // Then there is nothing left to stop.
                }
            }
        }
    }

    /** Call before executing a site's statement. It gets what is left of the time limit. */
    public void watch(Statement statement) throws SQLException {
        synchronized (running) {
            check();
            running.add(statement);
        }
        if (timeoutSeconds > 0) {
            statement.setQueryTimeout((int) Math.max(1, Math.ceil((deadline - System.nanoTime()) / 1e9)));
        }
    }

    /** Call when a watched statement has ended, before it is closed or used again. */
    public void forget(Statement statement) throws SQLException {
        synchronized (running) {
            running.remove(statement);
        }
        if (timeoutSeconds > 0 && !statement.isClosed()) {
            statement.setQueryTimeout(0);
        }
    }

    /** Fails if the execution was cancelled or has run out of time. */
    public void check() throws SQLException {
        checkNotCancelled();
        if (timeoutSeconds > 0 && System.nanoTime() - deadline > 0) {
            throw new SQLTimeoutException(
                    "The statement ran for longer than its limit of " + timeoutSeconds + " s", STATE);
        }
    }

    /** For rows that the application is reading at its own pace, which the time limit does not cover. */
    void checkNotCancelled() throws SQLException {
        if (cancelled) {
            throw Errors.of(STATE, "The statement was cancelled");
        }
    }
}
