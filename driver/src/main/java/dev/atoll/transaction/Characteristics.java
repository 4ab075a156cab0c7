package dev.atoll.transaction;

import dev.atoll.error.TransactionErrors;
import java.sql.Connection;
import java.sql.SQLException;

/** The isolation level and access mode that a logical connection gives its transactions. */
final class Characteristics {
    private final Transactions instance;
    private final Coordinator coordinator;
    private int isolation = Connection.TRANSACTION_NONE;
    private AccessMode accessMode = AccessMode.READ_WRITE;

    Characteristics(Transactions instance, Coordinator coordinator) {
        this.instance = instance;
        this.coordinator = coordinator;
    }

    int isolation() throws SQLException {
        if (isolation == Connection.TRANSACTION_NONE) {
            isolation = instance.defaultIsolation();
        }
        return isolation;
    }

    /**
     * The level for a statement that is a transaction of its own. MySQL's {@code REPEATABLE READ} lets it update a row
     * that another has just changed, which the other DBMSs allow only at {@code READ COMMITTED}.
     */
    int statementIsolation(boolean foreign) throws SQLException {
        int level = isolation();
        return foreign
                        && level == Connection.TRANSACTION_REPEATABLE_READ
                        && !instance.dialect().writesUseSnapshot()
                ? Connection.TRANSACTION_READ_COMMITTED
                : level;
    }

    void setIsolation(int level) throws SQLException {
        if (level != isolation()) {
            requireChangeable("the isolation level");
            isolation = level;
            passOn();
        }
    }

    AccessMode accessMode() {
        return accessMode;
    }

    /** The mode that binds the current statement. */
    AccessMode effectiveMode() {
        Transaction current = coordinator.current();
        if (current != null) {
            return current.modes().accessMode();
        }
        boolean ignored = accessMode == AccessMode.READ_ONLY_BY_JDBC
                && !coordinator.inTransaction()
                && !instance.dialect().readOnlyBindsAutoCommit();
        return ignored ? AccessMode.READ_WRITE : accessMode;
    }

    void setAccessMode(AccessMode mode) throws SQLException {
        if (mode != accessMode) {
            if (mode == AccessMode.READ_WRITE || accessMode == AccessMode.READ_WRITE) {
                requireChangeable("the read-only mode");
            }
            accessMode = mode;
            passOn();
        }
    }

    void requireWritable() throws SQLException {
        AccessMode mode = effectiveMode();
        if (mode != AccessMode.READ_WRITE) {
            throw instance.dialect().readOnly(mode == AccessMode.READ_ONLY_BY_SQL);
        }
    }

    private void requireChangeable(String what) throws SQLException {
        if (coordinator.hasBranches() && instance.dialect().abortsOnError()) {
            throw TransactionErrors.active(what);
        }
    }

    /** A transaction that has touched no site yet takes the change over. */
    private void passOn() throws SQLException {
        Transaction current = coordinator.current();
        if (current != null && !coordinator.hasBranches()) {
            Transaction.Modes modes = current.modes();
            current.setModes(new Transaction.Modes(isolation(), accessMode, modes.implicit(), modes.outer()));
        }
    }
}
