package dev.atoll.publication.state;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What the distributor knows of a subscription that has asked for a snapshot at some time. Only the holder of the
 * publication's {@link Positions#READER} lock changes it.
 *
 * @param head the number of the last part that was queued
 * @param shape how many columns the articles had at its last snapshot
 * @param version that of the catalog when it was last written
 */
public record Channel(String subscription, Phase phase, long head, int shape, long version) {
    private static final String SELECT = "SELECT owner, phase, head, shape, version FROM " + Books.CHANNELS;

    public enum Phase {
        /** The next batch is to be a snapshot. */
        WANTING,
        FLOWING,
        /** Its queue was dropped for its age. */
        EXPIRED,
        /** Its queue was dropped because its own filter fails on a row. */
        HALTED
    }

    public static List<Channel> of(Books distributor, String publication) throws SQLException {
        return distributor.query(SELECT + " WHERE publication = ?", Channel::read, publication);
    }

    public static Optional<Channel> find(Books distributor, String subscription) throws SQLException {
        return distributor.query(SELECT + " WHERE owner = ?", Channel::read, subscription).stream()
                .findAny();
    }

    public void store(Books distributor, String publication) throws SQLException {
        Object[] values = {publication, phase.name(), head, shape, version, subscription};
        String set = " SET publication = ?, phase = ?, head = ?, shape = ?, version = ? WHERE owner = ?";
        if (distributor.update("UPDATE " + Books.CHANNELS + set, values) == 0
                && find(distributor, subscription).isEmpty()) {
            distributor.update(
                    "INSERT INTO " + Books.CHANNELS
                            + " (publication, phase, head, shape, version, owner) VALUES (?, ?, ?, ?, ?, ?)",
                    values);
        }
    }

    private static Channel read(ResultSet row) throws SQLException {
        return new Channel(
                row.getString(1), Phase.valueOf(row.getString(2)), row.getLong(3), row.getInt(4), row.getLong(5));
    }
}
