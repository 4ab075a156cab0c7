package dev.atoll.error;

import java.sql.SQLTransactionRollbackException;
import org.jspecify.annotations.Nullable;

/** The statement was planned from a catalog that has since changed. The session refreshes it and tries again. */
public final class StaleCatalogException extends SQLTransactionRollbackException {
    private static final long serialVersionUID = 1L;

    public StaleCatalogException(String message) {
        this(message, null);
    }

    public StaleCatalogException(String message, @Nullable Throwable cause) {
        super(message, "40001", cause);
    }
}
