package dev.atoll.session;

import dev.atoll.exec.write.KeyRequest;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The results of a statement that passed through, read from that site's own statement. */
final class SiteOutcome implements Outcome {
    private final Statement statement;
    private @Nullable ResultSet rows;
    private long count;

    private SiteOutcome(Statement statement) {
        this.statement = statement;
    }

    /**
     * Runs a statement by the method that the application called, so that a misuse gets the driver's own error.
     *
     * @param sql null if the statement is prepared
     */
    static SiteOutcome execute(Statement statement, @Nullable String sql, KeyRequest keys, Expect expect)
            throws SQLException {
        SiteOutcome outcome = new SiteOutcome(statement);
        switch (expect) {
            case ROWS -> {
                outcome.rows =
                        sql == null ? ((PreparedStatement) statement).executeQuery() : statement.executeQuery(sql);
                outcome.count = -1;
            }
            case COUNT ->
                outcome.count = sql == null
                        ? ((PreparedStatement) statement).executeLargeUpdate()
                        : KeyCalls.update(statement, sql, keys);
            case ANY ->
                outcome.look(
                        sql == null
                                ? ((PreparedStatement) statement).execute()
                                : KeyCalls.execute(statement, sql, keys));
        }
        return outcome;
    }

    private void look(boolean hasRows) throws SQLException {
        rows = hasRows ? statement.getResultSet() : null;
        count = hasRows ? -1 : statement.getLargeUpdateCount();
    }

    @Override
    public @Nullable Answer rows() {
        return rows == null ? null : new Answer.AtSite(rows, GlobalNames.NONE);
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public Outcome next(int current) throws SQLException {
        look(statement.getMoreResults(current));
        return this;
    }

    @Override
    public Answer keys() throws SQLException {
        return new Answer.AtSite(statement.getGeneratedKeys(), GlobalNames.NONE);
    }

    @Override
    public @Nullable SQLWarning warnings() throws SQLException {
        return statement.getWarnings();
    }

    @Override
    public void close() {
        rows = null;
    }
}
