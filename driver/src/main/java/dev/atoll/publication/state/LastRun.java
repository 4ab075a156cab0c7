package dev.atoll.publication.state;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the runs of a subscription, or of a publication's log reader, have gone. The distributor keeps it.
 *
 * @param succeeded when the last one that did began, in microseconds since 1970; 0 if none has
 * @param failure why the last one failed
 */
public record LastRun(long succeeded, @Nullable String failure) {
    public static LastRun of(Books distributor, String owner) throws SQLException {
        List<LastRun> stored = distributor.query(
                "SELECT succeeded, failure FROM " + Books.RUNS + " WHERE owner = ?",
                row -> {
                    byte[] failure = row.getBytes(2);
                    return new LastRun(
                            row.getLong(1), failure == null ? null : new String(failure, StandardCharsets.UTF_8));
                },
                owner);
        return stored.isEmpty() ? new LastRun(0, null) : stored.get(0);
    }

    public static void create(Books distributor, String owner) throws SQLException {
        if (distributor
                .query("SELECT 1 FROM " + Books.RUNS + " WHERE owner = ?", row -> true, owner)
                .isEmpty()) {
            distributor.update("INSERT INTO " + Books.RUNS + " (owner, succeeded) VALUES (?, 0)", owner);
        }
    }

    public static void succeed(Books distributor, String owner, long began) throws SQLException {
        distributor.update("UPDATE " + Books.RUNS + " SET succeeded = ?, failure = NULL WHERE owner = ?", began, owner);
    }

    public static void fail(Books distributor, String owner, String why) throws SQLException {
        distributor.update(
                "UPDATE " + Books.RUNS + " SET failure = ? WHERE owner = ?",
                why.getBytes(StandardCharsets.UTF_8),
                owner);
    }
}
