package dev.atoll.admin.move;

import dev.atoll.catalog.Table;
import dev.atoll.exec.Spool;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.rows.Verbatim;
import dev.atoll.replication.Batcher;
import dev.atoll.replication.RowReader;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of one table that have changed since the last round, in bounded memory. */
final class Changes implements AutoCloseable {
    /** Of rows without a key, this many bytes are netted at a time. */
    private static final long NETTED_BYTES = 4 << 20;

    private final Table table;
    private final boolean keyed;
    private final Spool all = new Spool();
    private final Batcher batches = new Batcher(all::add);
    private long bytes;

    Changes(Table table) {
        this.table = table;
        keyed = !Columns.rowKey(table).isEmpty();
    }

    /** Takes a key; or without one a whole row, and whether it came or went. */
    void add(@Nullable Object[] identity, boolean inserted) throws SQLException {
        bytes += Spool.sizeOf(identity);
        batches.add(
                keyed
                        ? identity
                        : Row.of(identity).plus(new Object[] {inserted}).values());
    }

    /** Whether {@link #readKeys} may give a key more than once. */
    boolean spansBatches() throws SQLException {
        batches.flush();
        return all.rows() > RowReader.BATCH_ROWS || bytes > RowReader.BATCH_BYTES;
    }

    /** Each key once in a batch. */
    void readKeys(RowReader.Sink sink) throws SQLException {
        batches.flush();
        all.read(keys -> sink.accept(Row.values(Row.all(keys).stream()
                .map(Verbatim::new)
                .distinct()
                .map(Verbatim::row)
                .toList())));
    }

    /** For rows without a key: those of which there are now fewer, or those of which there are more, once for each. */
    void readNet(boolean gained, RowReader.Sink sink) throws SQLException {
        batches.flush();
        Batcher out = new Batcher(sink);
        int width = table.columns().size();
        int shares = (int) (1 + bytes / NETTED_BYTES);
        for (int share = 0; share < shares; share++) {
            int wanted = share;
            Map<Verbatim, Integer> net = new LinkedHashMap<>();
            all.read(entries -> entries.forEach(entry -> {
                Verbatim row = new Verbatim(Row.of(Arrays.copyOf(entry, width)));
                if (Math.floorMod(row.hashCode(), shares) == wanted) {
                    net.merge(row, Objects.equals(entry[width], gained) ? 1 : -1, Integer::sum);
                }
            }));
            for (Map.Entry<Verbatim, Integer> row : net.entrySet()) {
                for (int i = 0; i < row.getValue(); i++) {
                    out.add(row.getKey().row().values());
                }
            }
        }
        out.flush();
    }

    @Override
    public void close() throws SQLException {
        all.close();
    }
}
