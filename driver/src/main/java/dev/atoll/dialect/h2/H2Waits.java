package dev.atoll.dialect.h2;

import dev.atoll.error.Errors;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.tx.Transaction;

/**
 * Ends a session's wait for a row, which neither {@code CANCEL_SESSION} nor {@code ABORT_SESSION} does. It takes the
 * steps by which H2 makes a victim in a deadlock of its own, so the statement fails and its transaction rolls back.
 */
public final class H2Waits {
    private H2Waits() {}

    static void abort(Connection connection, long session) throws SQLException {
        if (H2Process.session(connection).isPresent()) {
            makeVictim(connection, Long.toString(session));
        } else {
            H2Process.callAtServer(
                    connection, "ATOLL_MAKE_VICTIM", H2Waits.class, "makeVictim", Long.toString(session));
        }
    }

    /** Public for an H2 server, which calls it as a function. */
    public static void makeVictim(Connection connection, String id) throws SQLException {
        SessionLocal own = H2Process.session(connection).orElseThrow();
        try {
            own.getUser().checkAdmin();
            for (SessionLocal session : own.getDatabase().getSessions(false)) {
                if (Integer.toString(session.getId()).equals(id)
                        && field(SessionLocal.class, "transaction").get(session) instanceof Transaction waiter) {
                    wake(waiter);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw Errors.of("55000", "Cannot end the wait of H2's session " + id, e);
        }
    }

    private static void wake(Transaction waiter) throws ReflectiveOperationException {
        Method setStatus = Transaction.class.getDeclaredMethod("setStatus", int.class);
        setStatus.setAccessible(true);
        if (field(Transaction.class, "blockingTransaction").get(waiter) instanceof Transaction blocker) {
            synchronized (blocker) {
                setStatus.invoke(
                        waiter, field(Transaction.class, "STATUS_ROLLING_BACK").getInt(null));
                blocker.notifyAll();
            }
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
