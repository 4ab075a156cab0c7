package dev.atoll.error;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;

/**
 * Atoll cannot parse or bind a statement exactly. The statement may be wrong, in which case the DBMS has the better
 * error, or it may be valid SQL that Atoll does not know.
 */
public final class UnparsedException extends SQLSyntaxErrorException {
    private static final long serialVersionUID = 1L;

    public UnparsedException(String message) {
        super(message, "42000");
    }

    /** The error for a statement that the DBMS turned out to accept. */
    public SQLException asRefusal() {
        return Errors.unsupported(
                "this statement on distributed tables (" + getMessage() + ")",
                "write that part another way, or UNDISTRIBUTE its tables");
    }
}
