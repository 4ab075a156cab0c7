package dev.atoll.replication;

import dev.atoll.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;

/** Snapshots of one site. A {@code ReadScope} gives snapshots of several that agree. */
public final class Snapshots {
    private Snapshots() {}

    /** Until the connection commits or rolls back, it reads the state that its next query finds. It keeps the level. */
    public static void begin(Connection site, Dialect dialect) throws SQLException {
        if (!site.getAutoCommit()) {
            site.rollback();
        }
        site.setTransactionIsolation(dialect.transactions().isolationFor(Connection.TRANSACTION_REPEATABLE_READ));
        site.setAutoCommit(false);
    }
}
