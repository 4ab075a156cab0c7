package dev.atoll.admin;

import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Dictionary;
import dev.atoll.site.Lease;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Lets one change run at a time, and tells whether its owner lives: the lock is on a row at {@code home}, held by an
 * open transaction that ends when the owner does. The table's other rows record whether the application's transactions
 * that made changes have committed.
 */
final class ChangeLock implements AutoCloseable {
    private static final String TABLE = PhysicalNames.PREFIX + "changes";

    private final Lease lease;
    private final String table;

    private ChangeLock(Lease lease, String table) {
        this.lease = lease;
        this.table = table;
    }

    /** Null if another holds it. */
    static @Nullable ChangeLock tryAcquire(Admin admin, Site home) throws SQLException {
        String table = admin.names(home).qualified("", TABLE);
        try (Connection side = admin.pools().borrow(home)) {
            install(side, table, admin.names(home).dialect());
            side.setAutoCommit(false);
            try {
                if (!lock(side, table)) {
                    return null;
                }
            } finally {
                side.rollback();
                side.setAutoCommit(true);
            }
        }
        Lease lease = admin.pools().lease(home, table);
        boolean held = false;
        try {
            lease.connection().setAutoCommit(false);
            held = lock(lease.connection(), table);
            return held ? new ChangeLock(lease, table) : null;
        } finally {
            if (!held) {
                lease.discard();
            }
        }
    }

    private static boolean lock(Connection home, String table) throws SQLException {
        return !Dictionary.strings(home, "SELECT id FROM " + table + " WHERE id = 0 FOR UPDATE SKIP LOCKED")
                .isEmpty();
    }

    private static void install(Connection home, String table, Dialect dialect) throws SQLException {
        if (isInstalled(home, table, dialect)) {
            return;
        }
        try {
            Dictionary.execute(
                    home,
                    "CREATE TABLE IF NOT EXISTS " + table + " (id BIGINT PRIMARY KEY, committed INT NOT NULL)"
                            + dialect.schema().tableOptions());
            Dictionary.execute(home, "INSERT INTO " + table + " VALUES (0, 0)");
        } catch (SQLException error) {
            // Another instance may be doing the same; class 23 says so on every DBMS.
            if (!isDuplicate(error) && !isInstalled(home, table, dialect)) {
                throw error;
            }
        }
    }

    private static boolean isInstalled(Connection home, String table, Dialect dialect) throws SQLException {
        try {
            return !Dictionary.strings(home, "SELECT id FROM " + table + " WHERE id = 0")
                    .isEmpty();
        } catch (SQLException error) {
            if (dialect.isMissingTable(error)) {
                return false;
            }
            throw error;
        }
    }

    /** Fails if the lock was lost with its connection, so that an owner who was given up for dead stops. */
    void verify() throws SQLException {
        Dictionary.execute(lease.connection(), "SELECT 1");
    }

    /** Writes, inside the application's transaction, the row that will show that it committed. */
    void mark(Connection transaction, long number) throws SQLException {
        Dictionary.execute(transaction, "INSERT INTO " + table + " VALUES (" + number + ", 1)");
    }

    boolean isMarked(Connection home, long number) throws SQLException {
        return !Dictionary.strings(home, "SELECT id FROM " + table + " WHERE committed = 1 AND id = " + number)
                .isEmpty();
    }

    /** Whether the mark was committed. The insert waits for a transaction that is still open or in doubt. */
    boolean decide(SiteDdl home, long number) throws SQLException {
        try {
            home.execute("INSERT INTO " + table + " VALUES (" + number + ", 0)");
        } catch (SQLException error) {
            if (!isDuplicate(error)) {
                throw error;
            }
        }
        return isMarked(home.connection(), number);
    }

    private static boolean isDuplicate(SQLException error) {
        return String.valueOf(error.getSQLState()).startsWith("23");
    }

    @Override
    public void close() {
        try {
            lease.connection().rollback();
        } catch (SQLException ignored) {
            // Closing the connection releases the lock too, only a moment later.
        } finally {
            lease.discard();
        }
    }
}
