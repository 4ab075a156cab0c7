package dev.atoll.exec.write.apply;

import dev.atoll.catalog.Table;
import dev.atoll.error.WriteErrors;
import dev.atoll.exec.Context;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for a copy to show a row that its primary has. The transaction that wrote the row has committed at the primary
 * and may still be prepared at this copy, where a statement does not wait for a row that it cannot see.
 */
public final class Patience {
    private static final long LONGEST_PAUSE = TimeUnit.SECONDS.toNanos(1);

    private final Context context;
    private final Table table;
    private final String site;
    private long pause = TimeUnit.MILLISECONDS.toNanos(1);

    public Patience(Context context, Table table, String site) {
        this.context = context;
        this.table = table;
        this.site = site;
    }

    /** Returns when it is worth looking again, and throws when it no longer is. */
    public void pause() throws SQLException {
        if (pause > LONGEST_PAUSE) {
            throw WriteErrors.rowNotAtCopy(table.name(), site);
        }
        LockSupport.parkNanos(pause);
        pause *= 2;
        context.cancellation().check();
    }
}
