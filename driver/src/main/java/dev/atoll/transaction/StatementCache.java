package dev.atoll.transaction;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The prepared statements of one connection, of which the least recently used are closed. */
final class StatementCache {
    private static final int CAPACITY = 256;

    /** Longer texts hold literal data, and are seldom seen twice. */
    private static final int LONGEST_SQL = 16_384;

    /** A statement that is either on loan or in the cache. */
    static final class Entry {
        private final PreparedStatement statement;
        private boolean lent = true;
        private boolean cached;

        private Entry(PreparedStatement statement) {
            this.statement = statement;
        }

        PreparedStatement statement() {
            return statement;
        }
    }

    private final Connection connection;
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    StatementCache(Connection connection) {
        this.connection = connection;
    }

    synchronized Entry take(String sql) throws SQLException {
        Entry known = entries.get(sql);
        if (known != null && !known.lent && !known.statement.isClosed()) {
            known.lent = true;
            return known;
        }
        Entry fresh = new Entry(connection.prepareStatement(sql));
        if ((known == null || !known.lent) && sql.length() <= LONGEST_SQL) {
            fresh.cached = true;
            entries.put(sql, fresh);
            if (entries.size() > CAPACITY) {
                evictEldest();
            }
        }
        return fresh;
    }

    void giveBack(Entry entry) {
        try {
            if (entry.cached) {
                // A batch that was abandoned half built must not run with the next one.
                entry.statement.clearBatch();
                entry.statement.clearParameters();
            } else {
                entry.statement.close();
            }
        } catch (SQLException ignored) {
            // It was closed, which take() notices.
        }
        entry.lent = false;
    }

    private void evictEldest() throws SQLException {
        Iterator<Entry> eldest = entries.values().iterator();
        Entry entry = eldest.next();
        eldest.remove();
        entry.cached = false;
        if (!entry.lent) {
            entry.statement.close();
        }
    }
}
