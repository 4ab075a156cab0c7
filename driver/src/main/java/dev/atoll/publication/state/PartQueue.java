package dev.atoll.publication.state;

import dev.atoll.publication.rows.RowChange;
import dev.atoll.publication.rows.RowFormat;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.List;
import java.util.Optional;

/**
 * Changes in numbered parts of bounded size. A <i>batch</i> is a run of parts that leads from one consistent state of the
 * publisher to another. It is queued in one transaction and applied in one.
 */
public final class PartQueue {
    private static final int BEGINS = 1;
    private static final int ENDS = 2;
    private static final int SNAPSHOT = 4;

    /** With parts of the usual greatest size, a page is 2 MB, and three times that while a driver decodes it. */
    private static final int PAGE = 8;

    /** One row of the queue. */
    public record Piece(long number, int flags, List<RowChange> changes, int bytes) {
        public boolean beginsBatch() {
            return (flags & BEGINS) != 0;
        }

        public boolean endsBatch() {
            return (flags & ENDS) != 0;
        }

        /** Such a batch has all rows, and so needs none before it. */
        public boolean beginsSnapshot() {
            return beginsBatch() && (flags & SNAPSHOT) != 0;
        }
    }

    /** How many changes there are, and the time of the oldest in microseconds since 1970. */
    public record Pending(long changes, long oldest) {
        public static final Pending NONE = new Pending(0, Long.MAX_VALUE);

        /** From a count and a least time. */
        public static Pending read(ResultSet row) throws SQLException {
            return row.getLong(1) == 0 ? NONE : new Pending(row.getLong(1), row.getLong(2));
        }

        public Pending plus(Pending other) {
            return new Pending(changes + other.changes, Math.min(oldest, other.oldest));
        }
    }

    /** Takes the parts one at a time. */
    public interface Reader {
        void accept(Piece part) throws SQLException;
    }

    private final Books books;
    private final String owner;

    public PartQueue(Books books, String owner) {
        this.books = books;
        this.owner = owner;
    }

    /** Some of the parts after that one, in order; none if there are none. */
    public List<Piece> after(long number) throws SQLException {
        record Stored(long number, int flags, ByteBuffer body) {}
        List<Stored> page = books.query(
                "SELECT part, flags, body FROM " + Books.QUEUE
                        + " WHERE owner = ? AND part > ? ORDER BY owner, part LIMIT " + PAGE,
                row -> new Stored(row.getLong(1), row.getInt(2), ByteBuffer.wrap(row.getBytes(3))),
                owner,
                number);
        // Decoded rows take several times the room, so each part is decoded when it is asked for.
        return new AbstractList<>() {
            @Override
            public Piece get(int index) {
                Stored part = page.get(index);
                byte[] body = part.body().array();
                return new Piece(part.number(), part.flags(), RowFormat.changes(body), body.length);
            }

            @Override
            public int size() {
                return page.size();
            }
        };
    }

    /** Gives all parts after that one, which the reader may use the connection between. */
    public void readAfter(long number, Reader reader) throws SQLException {
        long last = number;
        for (List<Piece> page = after(last); !page.isEmpty(); page = page.size() < PAGE ? List.of() : after(last)) {
            for (Piece part : page) {
                reader.accept(part);
                last = part.number();
            }
        }
    }

    public Pending pending() throws SQLException {
        String sql = "SELECT SUM(changes), MIN(oldest) FROM " + Books.QUEUE + " WHERE owner = ?";
        return books.query(sql, Pending::read, owner).get(0);
    }

    /** When the first part was queued; empty if there is none. */
    public Optional<Long> waitingSince() throws SQLException {
        String sql = "SELECT queued FROM " + Books.QUEUE + " WHERE owner = ? ORDER BY owner, part LIMIT 1";
        return books.query(sql, row -> row.getLong(1), owner).stream().findAny();
    }

    /** The number of the last part; 0 if there is none. */
    public long last() throws SQLException {
        return books.query("SELECT MAX(part) FROM " + Books.QUEUE + " WHERE owner = ?", row -> row.getLong(1), owner)
                .get(0);
    }

    /** Part by part, since for a range MySQL would wait for a batch that is being written. */
    public void purgeThrough(long number) throws SQLException {
        String from = " FROM " + Books.QUEUE + " WHERE owner = ? AND part";
        List<Long> parts = books.query("SELECT part" + from + " <= ?", row -> row.getLong(1), owner, number);
        try (PreparedStatement delete = books.connection().prepareStatement("DELETE" + from + " = ?")) {
            for (long part : parts) {
                delete.setString(1, owner);
                delete.setLong(2, part);
                delete.addBatch();
            }
            delete.executeBatch();
        }
    }

    public void clear() throws SQLException {
        purgeThrough(Long.MAX_VALUE);
    }

    /** Begins a batch after the part of that number. */
    public Batch batch(long head, boolean snapshot) {
        return new Batch(head, snapshot);
    }

    /** Writes one batch. */
    public final class Batch {
        private final RowFormat format = new RowFormat();
        private int flags;
        private long head;
        private long oldest = Long.MAX_VALUE;

        private Batch(long head, boolean snapshot) {
            this.head = head;
            flags = BEGINS | (snapshot ? SNAPSHOT : 0);
        }

        public void add(RowChange change) throws SQLException {
            if (format.isFull()) {
                write();
            }
            format.add(change);
            oldest = change.time() == 0 ? oldest : Math.min(oldest, change.time());
        }

        /** Gives the number of the queue's last part. A batch without changes takes none, unless it is a snapshot. */
        public long end() throws SQLException {
            if (format.count() > 0 || (flags & SNAPSHOT) != 0) {
                flags |= ENDS;
                write();
            }
            return head;
        }

        private void write() throws SQLException {
            long now = Books.now();
            books.update(
                    "INSERT INTO " + Books.QUEUE + " VALUES (?, ?, ?, ?, ?, ?, ?)",
                    owner,
                    ++head,
                    flags,
                    format.count(),
                    Math.min(oldest, now),
                    now,
                    format.take());
            flags &= ~BEGINS;
        }
    }
}
