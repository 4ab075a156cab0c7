package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.Cursor;
import dev.atoll.session.Answer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a query as they stream from several sites. */
final class CursorResultSet extends ForwardingResultSet {
    private final Answer.Streamed answer;
    private final Cursor cursor;
    private final int width;
    private final boolean endsEarly;
    private @Nullable ResultSet current;
    private @Nullable SiteColumns description;
    private long row;
    private boolean finished;
    private boolean ended;

    /** Whether the cursor has a first row, once it has been moved there ahead of the application. */
    private @Nullable Boolean peeked;

    CursorResultSet(@Nullable AtollStatement statement, Answer.Streamed answer) {
        super(statement);
        this.answer = answer;
        this.cursor = answer.cursor();
        this.width = cursor.labels().size();
        endsEarly = statement != null
                && statement.runner.session().dialect().sessions().describesClosedResults();
    }

    @Override
    ResultSet row(int column) throws SQLException {
        if (current == null) {
            checkOpen();
            throw JdbcErrors.noRow();
        }
        if (column > width) {
            throw JdbcErrors.noColumn(column, width);
        }
        return current;
    }

    @Override
    void release() throws SQLException {
        current = null;
        cursor.close();
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        current = null;
        boolean cutOff = answer.maxRows() > 0 && row == answer.maxRows();
        finished = finished || cutOff || !(row == 0 ? hasFirstRow() : advance());
        if (!finished) {
            row++;
            current = cursor.current();
        } else if (endsEarly && !ended) {
            // Else a result that is read but never closed would keep its snapshots, and their locks, at the sites.
            keepDescription();
            ended = true;
            cursor.close();
        }
        return !finished;
    }

    /** For when the sites' own results are about to be closed. */
    private void keepDescription() throws SQLException {
        if (endsEarly && description == null) {
            description = new SiteColumns(answer);
        }
    }

    private boolean hasFirstRow() throws SQLException {
        if (peeked == null) {
            peeked = advance();
        }
        return peeked;
    }

    private boolean advance() throws SQLException {
        try {
            return cursor.next();
        } catch (SQLException e) {
            throw failed(answer.names().translate(e));
        }
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return description != null ? description : new SiteColumns(answer);
    }

    @Override
    public boolean wasNull() throws SQLException {
        return row(1).wasNull();
    }

    @Override
    public int getRow() throws SQLException {
        return current == null ? 0 : (int) row;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return row == 0 && hasFirstRow();
    }

    @Override
    public boolean isFirst() throws SQLException {
        return current != null && row == 1;
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return finished && row > 0;
    }

    @Override
    public boolean isLast() throws SQLException {
        checkOpen();
        if (current == null || row == answer.maxRows()) {
            return current != null;
        }
        keepDescription();
        try {
            boolean last = cursor.isLast();
            current = cursor.current();
            return last;
        } catch (SQLException e) {
            throw failed(answer.names().translate(e));
        }
    }
}
