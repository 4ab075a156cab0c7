package dev.atoll.exec.statistics;

import dev.atoll.site.Parallel;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Something that a site is being asked in the background. Planning waits for it a short while, and then guesses. */
final class Figure<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Figure.class);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
    private final long deadline = System.nanoTime() + PATIENCE_NANOS;
    private volatile boolean guessed;

    /** Gives null if there is no answer to be had. */
    interface Question<T> {
        @Nullable
        T ask() throws SQLException;
    }

    /** Runs {@code late} if the answer comes after a plan had to do without it. */
    Figure(Question<T> question, Runnable late) {
        Parallel.start(() -> {
            try {
                answer.complete(Optional.ofNullable(question.ask()));
                if (guessed) {
                    late.run();
                }
            } catch (SQLException | RuntimeException e) {
                LOG.debug("No statistics could be had", e);
            } finally {
                answer.complete(Optional.empty());
            }
        });
    }

    /** Null if the site failed or is slow. */
    @Nullable
    T get() {
        try {
            return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .orElse(null);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("Planning goes on without statistics", e);
        }
        guessed = true;
        return null;
    }

    /** Waits as long as it takes. Null if the site failed. */
    @Nullable
    T await() {
        return answer.join().orElse(null);
    }

    boolean isDone() {
        return answer.isDone();
    }
}
