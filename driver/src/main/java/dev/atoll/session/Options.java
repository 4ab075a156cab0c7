package dev.atoll.session;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The settings of a JDBC statement. Zero means the site's default, or no limit. */
public record Options(
        int type,
        int concurrency,
        int holdability,
        long maxRows,
        int fetchSize,
        int timeoutSeconds,
        int maxFieldSize,
        boolean escapes) {
    public static final Options DEFAULT = of(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, 0);

    public static Options of(int type, int concurrency, int holdability) {
        return new Options(type, concurrency, holdability, 0, 0, 0, 0, true);
    }

    public Options withMaxRows(long rows) {
        return new Options(type, concurrency, holdability, rows, fetchSize, timeoutSeconds, maxFieldSize, escapes);
    }

    public Options withFetchSize(int size) {
        return new Options(type, concurrency, holdability, maxRows, size, timeoutSeconds, maxFieldSize, escapes);
    }

    public Options withTimeout(int seconds) {
        return new Options(type, concurrency, holdability, maxRows, fetchSize, seconds, maxFieldSize, escapes);
    }

    public Options withMaxFieldSize(int size) {
        return new Options(type, concurrency, holdability, maxRows, fetchSize, timeoutSeconds, size, escapes);
    }

    public Options withEscapes(boolean on) {
        return new Options(type, concurrency, holdability, maxRows, fetchSize, timeoutSeconds, maxFieldSize, on);
    }

    boolean scrolls() {
        return type != ResultSet.TYPE_FORWARD_ONLY;
    }

    /** Changes a site's statement that has the former options. Only differences are set, as some cost a round trip. */
    void applyTo(Statement statement, Options former) throws SQLException {
        if (fetchSize != former.fetchSize && former.fetchSize != 0) {
            // H2 refuses a fetch size above the row limit.
            statement.setFetchSize(0);
        }
        if (maxRows != former.maxRows) {
            statement.setMaxRows((int) Math.min(maxRows, Integer.MAX_VALUE));
        }
        if (fetchSize != former.fetchSize) {
            statement.setFetchSize(maxRows > 0 ? (int) Math.min(fetchSize, maxRows) : fetchSize);
        }
        if (timeoutSeconds != former.timeoutSeconds) {
            statement.setQueryTimeout(timeoutSeconds);
        }
        if (maxFieldSize != former.maxFieldSize) {
            statement.setMaxFieldSize(maxFieldSize);
        }
        if (escapes != former.escapes) {
            statement.setEscapeProcessing(escapes);
        }
    }
}
