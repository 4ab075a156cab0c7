package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.write.KeyRequest;
import dev.atoll.session.Expect;
import dev.atoll.session.Parameters;
import dev.atoll.session.Request;
import dev.atoll.session.Runner;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A prepared statement. No site hears of it before it runs, as its parameters decide which site that is. */
final class AtollPreparedStatement extends ParameterSetters {
    private final Request request;
    private List<Parameters> batch = List.of();

    AtollPreparedStatement(AtollConnection connection, Runner runner, Request request) {
        super(connection, runner);
        this.request = request;
    }

    private boolean run(Expect expect) throws SQLException {
        reset();
        return show(runner.execute(request, parameters, expect));
    }

    @Override
    boolean run(String sql, KeyRequest keys, Expect expect) throws SQLException {
        throw JdbcErrors.textOnPreparedStatement();
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        run(Expect.ROWS);
        return requireRows();
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        run(Expect.COUNT);
        return Math.max(0, getLargeUpdateCount());
    }

    @Override
    public boolean execute() throws SQLException {
        return run(Expect.ANY);
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        throw JdbcErrors.textOnPreparedStatement();
    }

    @Override
    public void addBatch() throws SQLException {
        checkOpen();
        if (batch.isEmpty()) {
            batch = new ArrayList<>();
        }
        batch.add(parameters.copy());
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch = List.of();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        reset();
        List<Parameters> rows = batch;
        batch = List.of();
        return show(runner.executeBatch(request, rows));
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        ResultSetMetaData columns = runner.describe(request, PreparedStatement::getMetaData);
        return columns == null
                ? null
                : new SiteColumns(columns, runner.session().names(), Map.of());
    }

    @Override
    public @Nullable ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return runner.describe(request, PreparedStatement::getParameterMetaData);
    }

    @Override
    public String toString() {
        return request.sql();
    }
}
