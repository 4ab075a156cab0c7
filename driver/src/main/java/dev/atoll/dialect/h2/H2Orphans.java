package dev.atoll.dialect.h2;

import dev.atoll.error.TransactionErrors;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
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
        if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal) {
            detach(connection, name);
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE ALIAS IF NOT EXISTS %s FOR '%s.detach'".formatted(ALIAS, H2Orphans.class.getName()));
            statement.execute("CALL %s('%s')".formatted(ALIAS, name));
            // The database could not be opened without this class while the alias exists.
            statement.execute("DROP ALIAS IF EXISTS " + ALIAS);
        } catch (SQLException e) {
            throw TransactionErrors.unsafeRollback(name, e);
        }
    }

    /** Public for an H2 server, which calls it as a function. */
    public static void detach(Connection connection, String name) throws SQLException {
        SessionLocal session =
                (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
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
