package dev.atoll.transaction;

import dev.atoll.dialect.OuterXid;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A logical connection as one resource of an outer transaction manager. The commit point's branch is prepared under the
 * manager's xid, so the sites themselves remember it, and any instance can list and finish it.
 */
public final class XaParticipant implements XAResource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(XaParticipant.class);

    /** Hears whenever one of the connection's outer transactions has committed or rolled back. */
    public interface Listener {
        void ended() throws SQLException;
    }

    private final Transactions instance;
    private final Coordinator coordinator;
    private final Listener listener;

    /** Ended or suspended, and not yet prepared. Empty for one that ran no statement. */
    private final Map<OuterXid, Optional<Transaction>> idle = new HashMap<>();

    private final Map<OuterXid, Commit> prepared = new HashMap<>();
    private @Nullable OuterXid active;

    public XaParticipant(Coordinator coordinator, Listener listener) {
        this.instance = coordinator.instance();
        this.coordinator = coordinator;
        this.listener = listener;
    }

    @Override
    public synchronized void start(Xid given, int flags) throws XAException {
        OuterXid xid = OuterXid.of(given);
        if (flags != TMNOFLAGS && flags != TMJOIN && flags != TMRESUME) {
            throw error(XAException.XAER_INVAL, "Unknown flags " + flags, null);
        } else if (active != null) {
            throw error(XAException.XAER_PROTO, "The connection is already in an XA transaction", null);
        } else if (coordinator.hasBranches()) {
            throw error(XAException.XAER_OUTSIDE, "End the connection's local transaction first", null);
        } else if (flags == TMNOFLAGS && (idle.containsKey(xid) || prepared.containsKey(xid))) {
            throw error(XAException.XAER_DUPID, "The xid is in use", null);
        }
        coordinator.enterOuter(xid, flags == TMNOFLAGS ? null : takeIdle(xid).orElse(null));
        active = xid;
    }

    @Override
    public synchronized void end(Xid given, int flags) throws XAException {
        OuterXid xid = OuterXid.of(given);
        if (xid.equals(active)) {
            idle.put(xid, Optional.ofNullable(coordinator.leaveOuter()));
            active = null;
        }
        Optional<Transaction> transaction = takeIdle(xid);
        idle.put(xid, transaction);
        if (flags == TMFAIL) {
            transaction.ifPresent(Transaction::abort);
        }
    }

    @Override
    public synchronized int prepare(Xid given) throws XAException {
        OuterXid xid = OuterXid.of(given);
        Optional<Transaction> transaction = takeIdle(xid);
        try {
            Commit commit =
                    transaction.map(ended -> new Commit(instance, ended)).orElse(null);
            if (commit == null || !commit.prepareOuter(xid)) {
                return XA_RDONLY;
            }
            prepared.put(xid, commit);
            return XA_OK;
        } catch (SQLException e) {
            throw failedCommit(e);
        } finally {
            if (!prepared.containsKey(xid)) {
                afterEnd();
            }
        }
    }

    @Override
    public synchronized void commit(Xid given, boolean onePhase) throws XAException {
        OuterXid xid = OuterXid.of(given);
        if (!onePhase) {
            finish(xid, true);
            return;
        }
        Optional<Transaction> transaction = takeIdle(xid);
        try {
            if (transaction.isPresent()) {
                new Commit(instance, transaction.get()).run();
            }
        } catch (SQLException e) {
            throw failedCommit(e);
        } finally {
            afterEnd();
        }
    }

    @Override
    public synchronized void rollback(Xid given) throws XAException {
        OuterXid xid = OuterXid.of(given);
        if (xid.equals(active)) {
            end(xid, TMFAIL);
        }
        if (idle.containsKey(xid)) {
            takeIdle(xid).ifPresent(Transaction::rollback);
            afterEnd();
        } else {
            finish(xid, false);
        }
    }

    private void finish(OuterXid xid, boolean commit) throws XAException {
        if (xid.equals(active) || idle.containsKey(xid)) {
            throw error(XAException.XAER_PROTO, "The transaction is not prepared", null);
        }
        Commit own = prepared.remove(xid);
        try {
            if (own != null) {
                own.finishOuter(xid, commit);
            } else {
                finishRecovered(xid, commit);
            }
        } catch (SQLException e) {
            throw error(XAException.XAER_RMFAIL, "The transaction is still in doubt", e);
        } finally {
            afterEnd();
        }
    }

    /** Finishing the commit point's branch is the decision, which recovery carries to the other branches. */
    private void finishRecovered(OuterXid xid, boolean commit) throws SQLException, XAException {
        SQLException unreachable = null;
        for (SiteState site : instance.sites()) {
            try {
                if (site.prepared().contains(xid.name())) {
                    Recovery.finish(site, xid.name(), commit);
                    instance.recovery().finishProven();
                    return;
                }
            } catch (SQLException e) {
                unreachable = e;
            }
        }
        if (unreachable != null) {
            throw unreachable;
        }
        throw unknown();
    }

    /** On MySQL this lists the whole server's branches, as its own driver does. */
    @Override
    public Xid[] recover(int flags) throws XAException {
        Set<Xid> xids = new LinkedHashSet<>();
        for (SiteState site : (flags & TMSTARTRSCAN) == 0 ? List.<SiteState>of() : instance.sites()) {
            try {
                site.prepared().forEach(name -> OuterXid.parse(name).ifPresent(xids::add));
            } catch (SQLException e) {
                // A manager may forget a transaction that a complete list lacks.
                if (site.site().voting()) {
                    throw error(XAException.XAER_RMFAIL, "Cannot list the branches at site " + site.name(), e);
                }
            }
        }
        return xids.toArray(Xid[]::new);
    }

    /** Atoll makes no heuristic decisions, so there is never anything to forget. */
    @Override
    public void forget(Xid xid) throws XAException {
        throw unknown();
    }

    /** Two connections cannot join one branch. */
    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    /** Whether the connection's statements now belong to an outer transaction. */
    public synchronized boolean isActive() {
        return active != null;
    }

    /** Rolls back what is not prepared, and leaves what is. Call it before closing the coordinator. */
    @Override
    public synchronized void close() {
        idle.values().forEach(transaction -> transaction.ifPresent(Transaction::rollback));
        prepared.values().forEach(Commit::abandon);
        idle.clear();
        prepared.clear();
    }

    /** The connection may have gone on to other work, which is then not to be disturbed. */
    private void afterEnd() {
        try {
            if (active == null && !coordinator.hasBranches()) {
                listener.ended();
            }
        } catch (SQLException e) {
            LOG.warn("Cannot reset the session after an XA transaction", e);
        }
    }

    private Optional<Transaction> takeIdle(OuterXid xid) throws XAException {
        if (xid.equals(active) || prepared.containsKey(xid)) {
            throw error(XAException.XAER_PROTO, "The transaction is active or prepared", null);
        } else if (!idle.containsKey(xid)) {
            throw unknown();
        }
        return idle.remove(xid);
    }

    private static XAException failedCommit(SQLException cause) {
        String state = String.valueOf(cause.getSQLState());
        int code = state.equals("08007")
                ? XAException.XAER_RMFAIL
                : state.startsWith("23") ? XAException.XA_RBINTEGRITY : XAException.XA_RBROLLBACK;
        return error(code, String.valueOf(cause.getMessage()), cause);
    }

    private static XAException unknown() {
        return error(XAException.XAER_NOTA, "The xid is not known", null);
    }

    private static XAException error(int code, String message, @Nullable SQLException cause) {
        XAException error = new XAException(message);
        error.errorCode = code;
        error.initCause(cause);
        return error;
    }
}
