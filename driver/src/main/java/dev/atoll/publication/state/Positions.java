package dev.atoll.publication.state;

import dev.atoll.error.PublicationErrors;
import dev.atoll.exec.Cancellation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * An owner's named numbers at one site. Their rows also serve as its locks: a lock ends with its transaction, so an agent
 * that dies has undone its work by the time that another takes over.
 */
public final class Positions {
    /** Of a publication, at its distributor. Its holder alone forwards changes. */
    public static final String READER = "reader";

    /** Of a subscription, at the subscriber: the last part of its queue that is applied. Its holder alone writes there. */
    public static final String APPLIED = "applied";

    /** Of a merge subscription, at the subscriber. It keeps agents from getting in each other's way. */
    public static final String TURN = "turn";

    /** Of a merge subscription, at the subscriber: the token of the upload whose fate is open, or 0. */
    public static final String SENT = "sent";

    /** Of a merge subscription, at the subscriber: how often its base rows have changed. */
    public static final String EXCHANGES = "exchanges";

    /** Of a merge subscription, at the publisher: the token of the last upload that was applied. */
    public static final String RECEIVED = "received";

    /** Of {@link Books#SITE}, at a merge publisher. Its holder alone reserves ranges of keys. */
    public static final String KEYS = "keys";

    private static final Duration POLL = Duration.ofMillis(5);
    private static final String WHERE = " WHERE owner = ? AND name = ?";
    private static final String SELECT = "SELECT reached FROM " + Books.COUNTERS + WHERE;

    private final Books books;
    private final String owner;

    public Positions(Books books, String owner) {
        this.books = books;
        this.owner = owner;
    }

    /** False if another holds the lock, or if there is no such number. */
    public boolean tryLock(String name) throws SQLException {
        return !books.query(SELECT + " FOR UPDATE SKIP LOCKED", row -> true, owner, name)
                .isEmpty();
    }

    /** Waits for as long as the holder works. */
    public void lock(String name, Cancellation cancellation) throws SQLException {
        while (!tryLock(name)) {
            if (find(name).isEmpty()) {
                throw PublicationErrors.overtaken();
            }
            cancellation.check();
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    public Optional<Long> find(String name) throws SQLException {
        return books.query(SELECT, row -> row.getLong(1), owner, name).stream().findAny();
    }

    /** 0 if it was never set. */
    public long get(String name) throws SQLException {
        return find(name).orElse(0L);
    }

    public Map<String, Long> all() throws SQLException {
        Map<String, Long> all = new HashMap<>();
        books.query(
                        "SELECT name, reached FROM " + Books.COUNTERS + " WHERE owner = ?",
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        owner)
                .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
        return all;
    }

    public void set(String name, long value) throws SQLException {
        if (books.update("UPDATE " + Books.COUNTERS + " SET reached = ?" + WHERE, value, owner, name) == 0) {
            create(name, value);
        }
    }

    /** Does nothing if the number exists. */
    public void create(String name, long value) throws SQLException {
        if (find(name).isEmpty()) {
            books.update("INSERT INTO " + Books.COUNTERS + " VALUES (?, ?, ?)", owner, name, value);
        }
    }
}
