package dev.atoll.site;

import dev.atoll.dialect.Connector;
import dev.atoll.dialect.JdbcUrl;
import dev.atoll.error.SiteErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One site's address: opens connections to it, and knows whether it answers. */
final class Endpoint implements AutoCloseable {
    /** How long callers wait for a fresh try at a site that refused the last one. */
    private static final long RETRY_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final JdbcUrl url;
    private final Connector connector;
    private final Duration timeout;

    /** Open for as long as the site answers. Pings go over it, and it keeps an embedded database open. */
    private volatile @Nullable Connection monitor;

    private volatile @Nullable SQLException failure;
    private volatile boolean hangs;
    private volatile boolean closed;
    private volatile long latencyNanos;
    private volatile CommitLock commitLock = CommitLock.NONE;
    private @Nullable CompletableFuture<Boolean> check;

    Endpoint(JdbcUrl url, Duration timeout) {
        this.url = url;
        this.connector = SiteUrls.connector(url.dbms());
        this.timeout = timeout;
    }

    /** Throws the driver's own error. */
    Connection connect() throws SQLException {
        long start = System.nanoTime();
        try {
            Connection connection = connector.connect(url, timeout);
            failure = null;
            hangs = false;
            return connection;
        } catch (SQLException e) {
            hangs = System.nanoTime() - start > timeout.toNanos() / 2;
            failure = e;
            throw e;
        }
    }

    /** Why the last try to connect failed, if it did. */
    @Nullable
    SQLException failure() {
        return failure;
    }

    boolean isUnreachable(SQLException error) {
        return connector.isUnreachable(error);
    }

    boolean isDown() {
        SQLException last = failure;
        return last != null && isUnreachable(last);
    }

    Duration latency() {
        return Duration.ofNanos(latencyNanos);
    }

    CommitLock commitLock() {
        return commitLock;
    }

    /** Returns at once if the site was answering. Otherwise tries it, but does not wait for one known to hang. */
    void requireAnswer() throws SQLException {
        if (failure == null && monitor != null) {
            return;
        }
        CompletableFuture<Boolean> answer = check();
        try {
            if (failure == null) {
                answer.get();
            } else if (!hangs) {
                answer.get(RETRY_WAIT_NANOS, TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SiteErrors.interrupted(e);
        } catch (TimeoutException e) {
            hangs = true;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
        SQLException last = failure;
        if (last != null) {
            throw last;
        }
    }

    /** Finds out in the background whether the site answers now. Callers share a check that is under way. */
    synchronized CompletableFuture<Boolean> check() {
        if (check == null || check.isDone()) {
            check = CompletableFuture.supplyAsync(this::answers, Parallel::start);
        }
        return check;
    }

    /** A failed ping alone proves nothing: the server may only have dropped an idle connection. */
    private boolean answers() {
        Connection old = monitor;
        try {
            if (old != null && failure == null && ping(old)) {
                return true;
            }
            Connection fresh = connect();
            commitLock = connector.fragileFile(fresh).map(CommitLock::of).orElse(CommitLock.NONE);
            monitor = fresh;
            closeQuietly(old);
            if (closed) {
                closeQuietly(fresh);
            }
            return ping(fresh);
        } catch (SQLException e) {
            failure = e;
            return false;
        }
    }

    private boolean ping(Connection connection) throws SQLException {
        long start = System.nanoTime();
        boolean valid = connection.isValid((int) Math.max(1, timeout.toSeconds() / 4));
        long took = System.nanoTime() - start;
        if (valid) {
            // Delays only ever add to the true figure, so fall at once and rise slowly.
            long known = latencyNanos;
            latencyNanos = known == 0 ? took : Math.min(took, known + known / 8);
        }
        return valid;
    }

    @Override
    public void close() {
        closed = true;
        closeQuietly(monitor);
    }

    private static void closeQuietly(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException ignored) {
            // A connection that cannot be closed is already gone.
        }
    }
}
