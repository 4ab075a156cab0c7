package dev.atoll.exec.write.rows;

import dev.atoll.catalog.Fragment;
import dev.atoll.exec.Spool;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Any number of changes, read back in order a chunk at a time. All but the last chunk wait in a {@link Spool}. */
public final class Backlog implements AutoCloseable {
    /** A chunk fits easily in the heap and in one packet to a site. */
    public static final long CHUNK_WEIGHT = 4 << 20;

    private static final long NO_ROW = -1;

    /** Takes a chunk. */
    public interface Sink<T> {
        void accept(List<T> chunk) throws SQLException;
    }

    private final Spool spool = new Spool();
    private final List<List<Fragment>> places = new ArrayList<>();
    private final Map<List<Fragment>, Long> placeNumbers = new HashMap<>();
    private List<Change> last = new ArrayList<>();
    private long weight;
    private long size;

    public synchronized void add(Change change) throws SQLException {
        if (weight >= CHUNK_WEIGHT) {
            List<@Nullable Object[]> flat = new ArrayList<>(2 * last.size());
            for (Change waiting : last) {
                flat.add(flatten(waiting.before()));
                flat.add(flatten(waiting.after()));
            }
            spool.add(flat);
            last = new ArrayList<>();
            weight = 0;
        }
        last.add(change);
        weight += change.weight();
        size++;
    }

    /** Adds a row as it is now, which is also its deletion. */
    public void add(Row row) throws SQLException {
        add(new Change(row, null));
    }

    public void addAll(List<Change> changes) throws SQLException {
        for (Change change : changes) {
            add(change);
        }
    }

    public synchronized long size() {
        return size;
    }

    public boolean hasSeveralChunks() {
        return spool.rows() > 0;
    }

    /** Nothing may be added meanwhile. */
    public void forEachChunk(Sink<Change> sink) throws SQLException {
        spool.read(flat -> {
            List<Change> chunk = new ArrayList<>(flat.size() / 2);
            for (int i = 0; i < flat.size(); i += 2) {
                chunk.add(new Change(inflate(flat.get(i)), inflate(flat.get(i + 1))));
            }
            sink.accept(chunk);
        });
        if (!last.isEmpty()) {
            sink.accept(last);
        }
    }

    /** Hands over the rows as they were before their changes. */
    public void forEachRows(Sink<Row> sink) throws SQLException {
        forEachChunk(chunk -> sink.accept(Change.before(chunk)));
    }

    /** The values, and then the number of the row's place. */
    private @Nullable Object[] flatten(@Nullable Row row) {
        if (row == null) {
            return new Object[] {NO_ROW};
        }
        @Nullable Object[] flat = Arrays.copyOf(row.values(), row.values().length + 1);
        flat[flat.length - 1] = placeNumbers.computeIfAbsent(row.fragments(), place -> {
            places.add(place);
            return places.size() - 1L;
        });
        return flat;
    }

    private @Nullable Row inflate(@Nullable Object[] flat) {
        long place = (Long) Objects.requireNonNull(flat[flat.length - 1]);
        return place == NO_ROW ? null : new Row(Arrays.copyOf(flat, flat.length - 1), places.get((int) place));
    }

    @Override
    public void close() throws SQLException {
        spool.close();
    }
}
