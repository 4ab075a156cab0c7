package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.session.Session;
import dev.atoll.transaction.XaParticipant;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.ConnectionEvent;
import javax.sql.ConnectionEventListener;
import javax.sql.StatementEventListener;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** A session that outlasts the handles by which an application uses it. */
final class AtollXAConnection implements XAConnection {
    private final Session session;
    private final XaParticipant participant;
    private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
    private @Nullable Connection handle;
    private boolean closed;

    AtollXAConnection(Session session) {
        this.session = session;
        participant = new XaParticipant(session.coordinator(), session.transactions()::ended);
    }

    @Override
    public XAResource getXAResource() {
        return participant;
    }

    /** Closes the handle before it, as JDBC asks. */
    @Override
    public synchronized Connection getConnection() throws SQLException {
        if (closed) {
            throw JdbcErrors.connectionClosed();
        }
        dropHandle();
        handle = new AtollConnection(session, this::handleClosed);
        return handle;
    }

    private void dropHandle() throws SQLException {
        Connection old = handle;
        handle = null;
        if (old != null) {
            old.close();
        }
    }

    /** Work in an outer transaction stays for its manager to end; local work is rolled back. */
    private void handleClosed() throws SQLException {
        if (!participant.isActive() && !session.transactions().isAutoCommit()) {
            session.transactions().rollback();
            session.transactions().setAutoCommit(true);
        }
        if (handle != null) {
            handle = null;
            listeners.forEach(listener -> listener.connectionClosed(new ConnectionEvent(this)));
        }
    }

    @Override
    public synchronized void close() throws SQLException {
        if (!closed) {
            closed = true;
            try (session;
                    participant) {
                dropHandle();
            }
        }
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {
        listeners.remove(listener);
    }

    /** Statements are not pooled at this level, so there are no such events. */
    @Override
    public void addStatementEventListener(StatementEventListener listener) {}

    @Override
    public void removeStatementEventListener(StatementEventListener listener) {}
}
