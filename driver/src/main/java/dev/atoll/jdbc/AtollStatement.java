package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.write.KeyRequest;
import dev.atoll.plan.Rows;
import dev.atoll.session.Answer;
import dev.atoll.session.BatchOutcome;
import dev.atoll.session.Expect;
import dev.atoll.session.KeyCalls;
import dev.atoll.session.Outcome;
import dev.atoll.session.Runner;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement: runs text, and steps through the results. */
class AtollStatement extends StatementSettings {
    private static final Answer NO_KEYS = new Answer.Listed(new Rows(List.of(), List.of(), List.of()));

    private final AtollConnection connection;
    private List<String> batch = List.of();
    private Outcome outcome = Outcome.NONE;
    private @Nullable BaseResultSet results;
    private boolean warningsCleared;
    private boolean closeOnCompletion;
    private volatile boolean closed;

    AtollStatement(AtollConnection connection, Runner runner) {
        super(runner);
        this.connection = connection;
    }

    @Override
    final void checkOpen() throws SQLException {
        if (closed) {
            throw JdbcErrors.closed("statement");
        }
    }

    /** Drops the results of the last execution. */
    final void reset() throws SQLException {
        checkOpen();
        warningsCleared = false;
        discard();
    }

    private void discard() throws SQLException {
        try (Outcome former = outcome) {
            outcome = Outcome.NONE;
            discardRows();
        }
    }

    private void discardRows() throws SQLException {
        BaseResultSet former = results;
        results = null;
        if (former != null) {
            former.discard();
        }
    }

    /** Makes an outcome the current one, and tells whether it is on rows. */
    final boolean show(Outcome next) throws SQLException {
        outcome = next;
        Answer rows = next.rows();
        results = rows == null ? null : BaseResultSet.of(this, rows);
        return rows != null;
    }

    final ResultSet requireRows() throws SQLException {
        if (results == null) {
            throw JdbcErrors.notAQuery();
        }
        return results;
    }

    /** Called when the application closes a result set. */
    @SuppressWarnings("ReferenceEquality")
    final void onClose(BaseResultSet rows) throws SQLException {
        if (rows == results) {
            outcome.rowsClosed();
            if (closeOnCompletion) {
                close();
            }
        }
    }

    /** Runs a statement that is given as text. */
    boolean run(String sql, KeyRequest keys, Expect expect) throws SQLException {
        reset();
        return show(runner.execute(sql, keys, expect));
    }

    private long update(String sql, KeyRequest keys) throws SQLException {
        run(sql, keys, Expect.COUNT);
        return Math.max(0, outcome.count());
    }

    static int narrow(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        run(sql, KeyRequest.NONE, Expect.ROWS);
        return requireRows();
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(sql, KeyRequest.NONE, Expect.ANY);
    }

    @Override
    public boolean execute(String sql, int keys) throws SQLException {
        return run(sql, KeyCalls.request(keys), Expect.ANY);
    }

    @Override
    public boolean execute(String sql, int[] keys) throws SQLException {
        return run(sql, KeyCalls.request(keys), Expect.ANY);
    }

    @Override
    public boolean execute(String sql, String[] keys) throws SQLException {
        return run(sql, KeyCalls.request(keys), Expect.ANY);
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(sql, KeyRequest.NONE);
    }

    @Override
    public long executeLargeUpdate(String sql, int keys) throws SQLException {
        return update(sql, KeyCalls.request(keys));
    }

    @Override
    public long executeLargeUpdate(String sql, int[] keys) throws SQLException {
        return update(sql, KeyCalls.request(keys));
    }

    @Override
    public long executeLargeUpdate(String sql, String[] keys) throws SQLException {
        return update(sql, KeyCalls.request(keys));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return narrow(executeLargeUpdate(sql));
    }

    @Override
    public int executeUpdate(String sql, int keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public int executeUpdate(String sql, int[] keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public int executeUpdate(String sql, String[] keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        checkOpen();
        if (batch.isEmpty()) {
            batch = new ArrayList<>();
        }
        batch.add(sql);
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch = List.of();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        reset();
        List<String> statements = batch;
        batch = List.of();
        return show(runner.executeBatch(statements));
    }

    final long[] show(BatchOutcome done) {
        outcome = done;
        return done.counts();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(AtollStatement::narrow)
                .toArray();
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return results;
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return narrow(getLargeUpdateCount());
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return outcome.count();
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        return getMoreResults(CLOSE_CURRENT_RESULT);
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        checkOpen();
        if (current != KEEP_CURRENT_RESULT) {
            discardRows();
        }
        return show(outcome.next(current));
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        return BaseResultSet.of(this, Objects.requireNonNullElse(outcome.keys(), NO_KEYS));
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        if (warningsCleared) {
            return null;
        }
        SQLWarning ofSite = outcome.warnings();
        return ofSite != null ? ofSite : runner.stepWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
        warningsCleared = true;
    }

    @Override
    public void cancel() throws SQLException {
        checkOpen();
        runner.cancel();
    }

    @Override
    public Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        checkOpen();
        closeOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() throws SQLException {
        checkOpen();
        return closeOnCompletion;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() throws SQLException {
        if (closed) {
            return;
        }
        closed = true;
        connection.forget(this);
        try (runner) {
            discard();
        }
    }
}
