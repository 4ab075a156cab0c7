package dev.atoll.dialect.h2;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.h2.engine.SessionRemote;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Transfer;

/** Breaks off a connection to an H2 server. H2's own {@code abort} does nothing, and {@code close} waits its turn. */
final class H2Sockets {
    private H2Sockets() {}

    static void close(Connection connection) throws SQLException {
        if (!(connection.unwrap(JdbcConnection.class).getSession() instanceof SessionRemote session)) {
            return;
        }
        try {
            Field field = SessionRemote.class.getDeclaredField("transferList");
            field.setAccessible(true);
            List<?> transfers = (List<?>) field.get(session);
            for (Object transfer : transfers == null ? new Object[0] : transfers.toArray()) {
                Socket socket = ((Transfer) transfer).getSocket();
                if (socket != null) {
                    socket.close();
                }
            }
        } catch (ReflectiveOperationException | IOException | RuntimeException e) {
            throw new SQLException("A connection to an H2 server could not be broken off", e);
        }
    }
}
