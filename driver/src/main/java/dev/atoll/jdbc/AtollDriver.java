package dev.atoll.jdbc;

import dev.atoll.dialect.JdbcUrl;
import dev.atoll.site.AtollUrl;
import dev.atoll.site.Setting;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:atoll:} URLs. It registers itself with {@link DriverManager}. */
public final class AtollDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new AtollDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        return new AtollConnection(
                AtollConnection.openSession(AtollUrl.parse(url, properties == null ? new Properties() : properties)));
    }

    @Override
    public boolean acceptsURL(String url) {
        return AtollUrl.accepts(url);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        return Stream.concat(Stream.of(JdbcUrl.USER, JdbcUrl.PASSWORD), Setting.all().keySet().stream())
                .map(name -> new DriverPropertyInfo(name, properties == null ? null : properties.getProperty(name)))
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("Atoll logs through SLF4J");
    }
}
