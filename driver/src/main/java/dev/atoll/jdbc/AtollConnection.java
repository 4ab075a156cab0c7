package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.write.KeyRequest;
import dev.atoll.session.KeyCalls;
import dev.atoll.session.Options;
import dev.atoll.session.Runner;
import dev.atoll.session.Session;
import dev.atoll.site.AtollUrl;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A logical connection. It takes connections to sites only as its statements need them. */
final class AtollConnection extends HomeCalls {
    private final Session session;
    private final Release release;
    private final List<Statement> statements = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private int holdability;
    private int networkTimeout;

    /** What closing the connection does once its statements are closed. */
    interface Release extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    AtollConnection(Session session) {
        this(session, session::close);
    }

    AtollConnection(Session session, Release release) {
        this.session = session;
        this.release = release;
    }

    static Session openSession(AtollUrl url) throws SQLException {
        return Session.open(url, AtollConnection::new);
    }

    @Override
    Session session() throws SQLException {
        if (closed.get()) {
            throw JdbcErrors.connectionClosed();
        }
        return session;
    }

    <S extends Statement> S remember(S statement) {
        synchronized (statements) {
            statements.add(statement);
        }
        return statement;
    }

    void forget(Statement statement) {
        synchronized (statements) {
            int index = statements.lastIndexOf(statement);
            if (index >= 0) {
                statements.remove(index);
            }
        }
    }

    private Options options(int type, int concurrency, int holdability) throws SQLException {
        if (type < ResultSet.TYPE_FORWARD_ONLY || type > ResultSet.TYPE_SCROLL_SENSITIVE) {
            throw JdbcErrors.invalid("result set type", type);
        }
        if (concurrency != ResultSet.CONCUR_READ_ONLY && concurrency != ResultSet.CONCUR_UPDATABLE) {
            throw JdbcErrors.invalid("result set concurrency", concurrency);
        }
        Options options = Options.of(type, concurrency, holdability);
        return options.equals(Options.DEFAULT) ? Options.DEFAULT : options;
    }

    private Options options() throws SQLException {
        return holdability == 0
                ? Options.DEFAULT
                : options(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    }

    private Statement create(Options options) throws SQLException {
        return remember(new AtollStatement(this, new Runner(session(), options)));
    }

    private PreparedStatement prepare(String sql, KeyRequest keys, Options options) throws SQLException {
        return remember(new AtollPreparedStatement(this, new Runner(session(), options), session.prepare(sql, keys)));
    }

    private CallableStatement call(String sql, Options options) throws SQLException {
        return session().staysAtHome(sql)
                ? remember(Callables.atHome(this, sql, options))
                : Callables.over(prepare(sql, KeyRequest.NONE, options));
    }

    @Override
    public Statement createStatement() throws SQLException {
        return create(options());
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return create(options(type, concurrency, holdability));
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return create(options(type, concurrency, holdability));
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return prepare(sql, KeyRequest.NONE, options());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
        return prepare(sql, KeyCalls.request(keys), options());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
        return prepare(sql, KeyCalls.request(keys), options());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
        return prepare(sql, KeyCalls.request(keys), options());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return prepare(sql, KeyRequest.NONE, options(type, concurrency, holdability));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return prepare(sql, KeyRequest.NONE, options(type, concurrency, holdability));
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return call(sql, options());
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return call(sql, options(type, concurrency, holdability));
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return call(sql, options(type, concurrency, holdability));
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        return MetaData.of(this, session());
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return session().transactions().isAutoCommit();
    }

    @Override
    public void setAutoCommit(boolean on) throws SQLException {
        session().transactions().setAutoCommit(on);
    }

    @Override
    public void commit() throws SQLException {
        session().transactions().commit();
    }

    @Override
    public void rollback() throws SQLException {
        session().transactions().rollback();
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return session().transactions().savepoint(null);
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return session().transactions().savepoint(name);
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        session().transactions().rollback(savepoint);
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        session().transactions().release(savepoint);
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        return session().transactions().isolation();
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        session().transactions().setIsolation(level);
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return session().transactions().isReadOnly();
    }

    @Override
    public void setReadOnly(boolean on) throws SQLException {
        session().transactions().setReadOnly(on);
    }

    @Override
    public int getHoldability() throws SQLException {
        return holdability != 0 ? holdability : session().home().ask(Connection::getHoldability);
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        session();
        if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT && holdability != ResultSet.CLOSE_CURSORS_AT_COMMIT) {
            throw JdbcErrors.invalid("holdability", holdability);
        }
        this.holdability = holdability;
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        return session().home().warnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        session().home().clearWarnings();
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        session();
        return networkTimeout;
    }

    @Override
    public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
        if (millis < 0) {
            throw JdbcErrors.invalid("time-out", millis);
        }
        session().setNetworkTimeout(millis);
        networkTimeout = millis;
    }

    @Override
    public boolean isValid(int seconds) throws SQLException {
        if (seconds < 0) {
            throw JdbcErrors.invalid("time-out", seconds);
        }
        return !closed.get() && session.isValid(seconds);
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        if (executor == null) {
            throw JdbcErrors.invalid("executor", null);
        }
        if (closed.compareAndSet(false, true)) {
            executor.execute(session::abort);
        }
    }

    @Override
    public void close() throws SQLException {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        try (release) {
            for (Statement statement : openStatements()) {
                statement.close();
            }
        }
    }

    private List<Statement> openStatements() {
        synchronized (statements) {
            return statements.isEmpty() ? List.of() : List.copyOf(statements);
        }
    }
}
