package dev.atoll.publication.state;

import dev.atoll.publication.rows.RowFormat;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** The conflicts of a subscription, which the publisher records in the transaction that settles them. */
public final class ConflictLog {
    /** All of it is text for users. */
    public record Entry(String table, String key, String kind, String winner, String losingRow) {}

    /** An entry, with its time in microseconds since 1970. */
    public record Dated(long settled, Entry entry) {}

    private final Books books;
    private final String subscription;
    private final long settled = Books.now();
    private long count;

    public ConflictLog(Books publisher, String subscription) {
        books = publisher;
        this.subscription = subscription;
    }

    public void add(Entry entry) throws SQLException {
        byte[] body = RowFormat.encode(
                new Object[] {entry.table(), entry.key(), entry.kind(), entry.winner(), entry.losingRow()});
        books.update("INSERT INTO " + Books.CONFLICTS + " VALUES (?, ?, ?, ?)", subscription, settled, ++count, body);
    }

    /** The oldest first. */
    public List<Dated> all() throws SQLException {
        return books.query(
                "SELECT settled, body FROM " + Books.CONFLICTS + " WHERE owner = ? ORDER BY settled, serial_number",
                row -> {
                    List<String> texts = Arrays.stream(RowFormat.row(row.getBytes(2)))
                            .map(String::valueOf)
                            .toList();
                    return new Dated(
                            row.getLong(1),
                            new Entry(texts.get(0), texts.get(1), texts.get(2), texts.get(3), texts.get(4)));
                },
                subscription);
    }
}
