package dev.atoll.error;

import java.sql.SQLTransactionRollbackException;

/** Copies were to be used while no majority of the sites could confirm that they are current. */
public final class LeaseEndedException extends SQLTransactionRollbackException {
    private static final long serialVersionUID = 1L;

    LeaseEndedException(String message) {
        super(message, "40001");
    }
}
