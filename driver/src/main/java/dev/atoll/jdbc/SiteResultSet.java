package dev.atoll.jdbc;

import dev.atoll.session.Answer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A thin wrapper of the one site result set that holds the whole answer. */
class SiteResultSet extends ForwardingResultSet {
    private final ResultSet rows;
    private final Answer.AtSite answer;

    SiteResultSet(@Nullable AtollStatement statement, Answer.AtSite answer) {
        super(statement);
        this.rows = answer.rows();
        this.answer = answer;
    }

    @Override
    final ResultSet row(int column) {
        return rows;
    }

    @Override
    final ResultSet updatable() throws SQLException {
        return answer.names().isEmpty() || rows.getConcurrency() == CONCUR_UPDATABLE ? rows : super.updatable();
    }

    @Override
    final ResultSet source() {
        return rows;
    }

    @Override
    final void release() throws SQLException {
        rows.close();
    }

    @Override
    public boolean next() throws SQLException {
        try {
            return rows.next();
        } catch (SQLException e) {
            throw failed(answer.names().translate(e));
        }
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return answer.names().isEmpty()
                ? rows.getMetaData()
                : new SiteColumns(rows.getMetaData(), answer.names(), answer.origins());
    }

    @Override
    public int findColumn(String label) throws SQLException {
        try {
            return rows.findColumn(label);
        } catch (SQLException unknown) {
            // The label may hold a table name, which the site knows as that of a fragment.
            if (answer.names().isEmpty()) {
                throw unknown;
            }
            return super.findColumn(label);
        }
    }

    @Override
    public boolean isClosed() throws SQLException {
        return super.isClosed() || rows.isClosed();
    }

    @Override
    public boolean wasNull() throws SQLException {
        return rows.wasNull();
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return rows.isBeforeFirst();
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return rows.isAfterLast();
    }

    @Override
    public boolean isFirst() throws SQLException {
        return rows.isFirst();
    }

    @Override
    public boolean isLast() throws SQLException {
        return rows.isLast();
    }

    @Override
    public boolean first() throws SQLException {
        return rows.first();
    }

    @Override
    public boolean last() throws SQLException {
        return rows.last();
    }

    @Override
    public boolean previous() throws SQLException {
        return rows.previous();
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return rows.absolute(row);
    }

    @Override
    public boolean relative(int distance) throws SQLException {
        return rows.relative(distance);
    }

    @Override
    public void beforeFirst() throws SQLException {
        rows.beforeFirst();
    }

    @Override
    public void afterLast() throws SQLException {
        rows.afterLast();
    }

    @Override
    public int getRow() throws SQLException {
        return rows.getRow();
    }

    @Override
    public int getType() throws SQLException {
        return rows.getType();
    }

    @Override
    public int getConcurrency() throws SQLException {
        return rows.getConcurrency();
    }

    @Override
    public int getFetchSize() throws SQLException {
        return rows.getFetchSize();
    }

    @Override
    public int getFetchDirection() throws SQLException {
        return rows.getFetchDirection();
    }

    @Override
    public void setFetchSize(int size) throws SQLException {
        rows.setFetchSize(size);
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        rows.setFetchDirection(direction);
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        return rows.getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        rows.clearWarnings();
    }

    @Override
    public String getCursorName() throws SQLException {
        return rows.getCursorName();
    }
}
