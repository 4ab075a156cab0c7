package dev.atoll.exec;

import dev.atoll.error.Errors;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that wait to be sent on: in memory while they are few, and then in a temporary file that only this user can
 * read. Any threads may add to it, and afterwards any may read it, as often as they like.
 */
public final class Spool implements AutoCloseable {
    /** A query has several spools, and an application several queries. */
    private static final long MEMORY_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 32);

    /** What a value takes on the heap besides its contents. */
    private static final int OBJECT_BYTES = 40;

    /** Takes the rows a batch at a time. */
    public interface Reader {
        void accept(List<@Nullable Object[]> rows) throws SQLException;
    }

    private final List<List<@Nullable Object[]>> memory = new ArrayList<>();
    private long heapBytes;
    private long rows;
    private @Nullable Path file;
    private @Nullable ObjectOutputStream out;
    private int batchesInFile;

    /** About what the row takes on the wire. */
    public static long sizeOf(@Nullable Object[] row) {
        long size = 0;
        for (Object value : row) {
            if (value instanceof String text) {
                size += 3 + text.length();
            } else if (value instanceof byte[] bytes) {
                size += 3 + bytes.length;
            } else {
                size += value == null ? 3 : 10;
            }
        }
        return size;
    }

    /** Keeps the list, so do not change it afterwards. */
    public synchronized void add(List<@Nullable Object[]> batch) throws SQLException {
        rows += batch.size();
        if (heapBytes < MEMORY_BYTES) {
            for (@Nullable Object[] row : batch) {
                heapBytes += sizeOf(row) + (long) OBJECT_BYTES * row.length;
            }
            memory.add(batch);
            return;
        }
        try {
            if (out == null) {
                file = Files.createTempFile("atoll-", ".rows");
                out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
            }
            SpoolFormat.write(batch, out);
            out.reset();
            out.flush();
            batchesInFile++;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public synchronized long rows() {
        return rows;
    }

    /** Gives the batches in the order in which they were added. */
    public void read(Reader reader) throws SQLException {
        for (List<@Nullable Object[]> batch : memory) {
            reader.accept(batch);
        }
        if (file != null) {
            try (InputStream bytes = Files.newInputStream(file);
                    ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(bytes))) {
                for (int i = 0; i < batchesInFile; i++) {
                    reader.accept(SpoolFormat.read(in));
                }
            } catch (IOException | ClassNotFoundException e) {
                throw failure(e);
            }
        }
    }

    @Override
    public synchronized void close() throws SQLException {
        memory.clear();
        try {
            try {
                if (out != null) {
                    out.close();
                }
            } finally {
                if (file != null) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static SQLException failure(Exception cause) {
        return Errors.of(
                "58030",
                "Could not keep a statement's rows in a temporary file (" + cause + "); make room in java.io.tmpdir",
                cause);
    }
}
