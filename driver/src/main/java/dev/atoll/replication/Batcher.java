package dev.atoll.replication;

import dev.atoll.exec.Spool;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers rows into batches of bounded size. */
public final class Batcher {
    private final RowReader.Sink sink;
    private List<@Nullable Object[]> batch = new ArrayList<>();
    private long bytes;

    public Batcher(RowReader.Sink sink) {
        this.sink = sink;
    }

    public void add(@Nullable Object[] row) throws SQLException {
        batch.add(row);
        bytes += Spool.sizeOf(row);
        if (batch.size() == RowReader.BATCH_ROWS || bytes > RowReader.BATCH_BYTES) {
            flush();
        }
    }

    /** Hands over the rows that are left, if any. */
    public void flush() throws SQLException {
        List<@Nullable Object[]> full = batch;
        if (!full.isEmpty()) {
            batch = new ArrayList<>();
            bytes = 0;
            sink.accept(full);
        }
    }
}
