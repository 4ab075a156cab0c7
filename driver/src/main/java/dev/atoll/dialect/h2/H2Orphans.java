package dev.atoll.dialect.h2;

import dev.atoll.error.TransactionErrors;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.tx.Transaction;
import org.h2.mvstore.tx.TransactionStore;

/**
 * Makes it safe to roll back another session's prepared branch. H2 reports each row that it restores to the session
 * that wrote it; if that has closed, the rollback stops after one row and leaves the rest as if committed. So the
 * branch is first cut loose from its session, as a restart of the database would do.
 */
public final class H2Orphans {
    private static final String ALIAS = "ATOLL_DETACH_BRANCH";

    private H2Orphans() {}

    /** Runs {@link #detach} in the database's own process. */
    static void prepareRollback(Connection connection, String name) throws SQLException {
        if (H2Process.session(connection).isPresent()) {
            detach(connection, name);
            return;
        }
        try {
            H2Process.callAtServer(connection, ALIAS, H2Orphans.class, "detach", name);
        } catch (SQLException e) {
            throw TransactionErrors.unsafeRollback(name, e);
        }
    }

    /** Public for an H2 server, which calls it as a function. */
    public static void detach(Connection connection, String name) throws SQLException {
        SessionLocal session = H2Process.session(connection).orElseThrow();
        TransactionStore.RollbackListener nobody = (map, key, existing, restored) -> {};
        try {
            Field listener = Transaction.class.getDeclaredField("listener");
            listener.setAccessible(true);
            for (Transaction branch :
                    session.getDatabase().getStore().getTransactionStore().getOpenTransactions()) {
                if (branch.getStatus() == Transaction.STATUS_PREPARED && name.equals(branch.getName())) {
                    listener.set(branch, nobody);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw TransactionErrors.unsafeRollback(name, e);
        }
    }
}
