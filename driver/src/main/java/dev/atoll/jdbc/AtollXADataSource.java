package dev.atoll.jdbc;

import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import org.jspecify.annotations.Nullable;

/** Makes a whole Atoll database one resource of a JTA transaction. */
public final class AtollXADataSource extends AtollDataSource implements XADataSource {
    @Override
    public XAConnection getXAConnection() throws SQLException {
        return new AtollXAConnection(AtollConnection.openSession(address()));
    }

    @Override
    public XAConnection getXAConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return new AtollXAConnection(AtollConnection.openSession(address(user, password)));
    }
}
