package dev.atoll.tests.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.tests.Jdbc;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Waits for what happens in the background. */
final class Await {
    private static final Duration DEADLINE = Duration.ofMinutes(3);

    private Await() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        for (Instant end = Instant.now().plus(DEADLINE); !condition.call(); Thread.sleep(20)) {
            assertThat(Instant.now()).as(what).isBefore(end);
        }
    }

    /** Runs a statement on a thread of its own. */
    static Future<Boolean> begin(Connection connection, String sql) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            Jdbc.execute(connection, sql);
            return true;
        });
        new Thread(task).start();
        return task;
    }
}
