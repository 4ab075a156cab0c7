package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.session.Answer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all of Atoll's result sets share. Unless a subclass says otherwise, they are read-only and move forward. */
abstract class BaseResultSet extends ResultSetLabels {
    private final @Nullable AtollStatement statement;
    private @Nullable Map<String, Integer> columns;
    private int fetchSize;
    private boolean closed;

    BaseResultSet(@Nullable AtollStatement statement) {
        this.statement = statement;
    }

    static BaseResultSet of(AtollStatement statement, Answer answer) throws SQLException {
        if (answer instanceof Answer.Updatable updatable) {
            return new UpdatableResultSet(statement, updatable);
        }
        if (answer instanceof Answer.AtSite site) {
            return new SiteResultSet(statement, site);
        }
        return answer instanceof Answer.Streamed streamed
                ? new CursorResultSet(statement, streamed)
                : new RowsResultSet(statement, ((Answer.Listed) answer).rows());
    }

    /** Frees what holds the rows. */
    abstract void release() throws SQLException;

    /** The site's result set behind this one, if there is just one. */
    @Nullable
    ResultSet source() {
        return null;
    }

    /** Tells the session that fetching failed, and gives the error to throw. */
    final SQLException failed(SQLException error) {
        return statement == null || closed ? error : statement.runner.session().failed(error);
    }

    /** A {@code Blob} or {@code Clob} of a site's row; null if the site's own getter is right, as for a null. */
    final <T> @Nullable T largeObject(ResultSet row, int column, LargeObjects.Getter<T> getter) throws SQLException {
        if (statement == null || !LargeObjects.areAtHome(statement.runner.session()) || row.getString(column) == null) {
            return null;
        }
        return LargeObjects.open(statement.runner.session(), row.getLong(column), getter);
    }

    final void checkOpen() throws SQLException {
        if (closed) {
            throw JdbcErrors.closed("result set");
        }
    }

    /** Closes this on behalf of its statement, which therefore is not told. */
    final void discard() throws SQLException {
        if (!closed) {
            closed = true;
            release();
        }
    }

    @Override
    public final void close() throws SQLException {
        if (closed) {
            return;
        }
        try {
            discard();
        } finally {
            if (statement != null) {
                statement.onClose(this);
            }
        }
    }

    @Override
    public int findColumn(String label) throws SQLException {
        checkOpen();
        if (columns == null) {
            ResultSetMetaData description = getMetaData();
            columns = new HashMap<>();
            for (int column = 1; column <= description.getColumnCount(); column++) {
                columns.putIfAbsent(description.getColumnLabel(column).toLowerCase(Locale.ROOT), column);
            }
        }
        Integer column = columns.get(label);
        if (column == null) {
            column = columns.get(label.toLowerCase(Locale.ROOT));
            if (column == null) {
                throw JdbcErrors.noColumn(label);
            }
            columns.put(label, column);
        }
        return column;
    }

    @Override
    public boolean isClosed() throws SQLException {
        return closed;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    @Override
    public boolean first() throws SQLException {
        return absolute(1);
    }

    @Override
    public boolean last() throws SQLException {
        return absolute(-1);
    }

    @Override
    public boolean previous() throws SQLException {
        return relative(-1);
    }

    @Override
    public void beforeFirst() throws SQLException {
        absolute(0);
    }

    @Override
    public void afterLast() throws SQLException {
        absolute(Integer.MAX_VALUE);
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        throw JdbcErrors.forwardOnly();
    }

    @Override
    public boolean relative(int distance) throws SQLException {
        throw JdbcErrors.forwardOnly();
    }

    @Override
    public int getType() throws SQLException {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() throws SQLException {
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getHoldability() throws SQLException {
        return statement == null ? HOLD_CURSORS_OVER_COMMIT : statement.getResultSetHoldability();
    }

    @Override
    public int getFetchSize() throws SQLException {
        return fetchSize;
    }

    @Override
    public void setFetchSize(int size) throws SQLException {
        fetchSize = size;
    }

    @Override
    public int getFetchDirection() throws SQLException {
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        if (direction != FETCH_FORWARD && getType() == TYPE_FORWARD_ONLY) {
            throw JdbcErrors.forwardOnly();
        }
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return null;
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
    }

    @Override
    public String getCursorName() throws SQLException {
        throw JdbcErrors.readOnlyResult();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return Wrappers.unwrap(this, source(), type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return Wrappers.wraps(this, source(), type);
    }
}
