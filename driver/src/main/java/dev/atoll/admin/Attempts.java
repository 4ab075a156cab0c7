package dev.atoll.admin;

import dev.atoll.dialect.Schemas;
import dev.atoll.error.TableBusyException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Does not keep some tables frozen while it waits long for others, which the transaction that it waits for may need.
 * It thaws them, lets everybody go on for a while, and tries again.
 */
final class Attempts {
    /** How long the first attempt waits for a lock while readers go on; each further one waits twice as long. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(700);

    /** Likewise at a switch, where everybody waits meanwhile; and the longest wait there. */
    private static final Duration FIRST_EXCLUSIVE_WAIT = Duration.ofMillis(200);

    private static final Duration LAST_EXCLUSIVE_WAIT = Duration.ofMillis(450);

    private Attempts() {}

    /** @param meanwhile runs between attempts, with the tables in use again */
    static void run(Change change, Duration patience, boolean exclusive, Schemas.Work freeze, Schemas.Work meanwhile)
            throws SQLException {
        long start = System.nanoTime();
        for (Duration wait = exclusive ? FIRST_EXCLUSIVE_WAIT : FIRST_WAIT; ; wait = longer(wait, exclusive)) {
            try {
                change.attempt(exclusive, Collections.min(List.of(wait, patience)), freeze);
                return;
            } catch (TableBusyException busy) {
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                if (waited.compareTo(patience) > 0) {
                    throw busy.after(waited);
                }
            }
            SiteDdl.sleep(Math.min(wait.toMillis(), FIRST_WAIT.toMillis()));
            change.check();
            meanwhile.run();
        }
    }

    private static Duration longer(Duration wait, boolean exclusive) {
        return exclusive
                ? Collections.min(List.of(wait.plus(wait.dividedBy(8)), LAST_EXCLUSIVE_WAIT))
                : wait.multipliedBy(2);
    }
}
