package dev.atoll.replication;

import dev.atoll.exec.Spool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many rows to fetch at once so that they fit one batch. It starts small, since the rows may be large. */
final class Portion {
    private int rows = 16;

    int rows() {
        return rows;
    }

    /** The next portion of a list. */
    <T> List<T> of(List<T> items, int from) {
        return items.subList(from, Math.min(items.size(), from + rows));
    }

    void adapt(List<@Nullable Object[]> fetched) {
        adapt(fetched.size(), fetched.stream().mapToLong(Spool::sizeOf).sum());
    }

    void adapt(int fetched, long bytes) {
        if (fetched > 0) {
            long fitting = RowReader.BATCH_BYTES * fetched / (bytes + 1);
            rows = (int) Math.max(1, Math.min(fitting, Math.min(RowReader.BATCH_ROWS, 4L * rows)));
        }
    }
}
