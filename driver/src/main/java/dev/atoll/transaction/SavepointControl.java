package dev.atoll.transaction;

import dev.atoll.error.TransactionErrors;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The savepoints of a logical connection's transaction, as the application sets and uses them. */
public final class SavepointControl {
    private final Transactions instance;
    private final Coordinator coordinator;

    SavepointControl(Transactions instance, Coordinator coordinator) {
        this.instance = instance;
        this.coordinator = coordinator;
    }

    /** Names are compared exactly, so fold them first. */
    public Savepoint set(@Nullable String name) throws SQLException {
        Transaction current = coordinator.transaction();
        if (current == null) {
            throw TransactionErrors.noTransaction();
        } else if (current.isAborted()) {
            throw TransactionErrors.aborted();
        }
        return current.setSavepoint(name, instance.dialect().replacesSavepoints());
    }

    /** The newest savepoint of that name. */
    public Savepoint named(String name) throws SQLException {
        Transaction current = coordinator.current();
        Savepoint found = current == null ? null : current.savepoints().named(name);
        if (found == null) {
            throw instance.dialect().unknownSavepoint(name);
        }
        return found;
    }

    public void rollback(Savepoint savepoint) throws SQLException {
        Savepoints.Point point = live(savepoint);
        Objects.requireNonNull(coordinator.current()).rollbackTo(point);
    }

    public void release(Savepoint savepoint) throws SQLException {
        Savepoints.Point point = live(savepoint);
        if (Objects.requireNonNull(coordinator.current()).isAborted()) {
            throw TransactionErrors.aborted();
        }
        point.owner().removeFrom(point.id());
    }

    private Savepoints.Point live(Savepoint savepoint) throws SQLException {
        Transaction current = coordinator.current();
        if (savepoint instanceof Savepoints.Point point
                && current != null
                && current.savepoints().contains(point)) {
            return point;
        }
        throw instance.dialect()
                .unknownSavepoint(
                        savepoint instanceof Savepoints.Point point && point.name() != null ? point.name() : "?");
    }
}
