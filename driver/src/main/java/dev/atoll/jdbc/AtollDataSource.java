package dev.atoll.jdbc;

import dev.atoll.dialect.JdbcUrl;
import dev.atoll.site.AtollUrl;
import dev.atoll.site.Setting;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens logical connections. They are cheap, as all with one URL and one login share their pools at the sites. */
public class AtollDataSource implements DataSource {
    private final Properties properties = new Properties();
    private String url = "";
    private volatile @Nullable AtollUrl parsed;
    private @Nullable PrintWriter logWriter;
    private int loginTimeout;

    public synchronized String getUrl() {
        return url;
    }

    public synchronized void setUrl(String url) {
        this.url = url;
        parsed = null;
    }

    public @Nullable String getUser() {
        return properties.getProperty(JdbcUrl.USER);
    }

    public void setUser(@Nullable String user) {
        setProperty(JdbcUrl.USER, user);
    }

    public void setPassword(@Nullable String password) {
        setProperty(JdbcUrl.PASSWORD, password);
    }

    /** Sets one of Atoll's settings or an option of the site's driver; null removes it. */
    public synchronized void setProperty(String name, @Nullable String value) {
        put(properties, name, value);
        parsed = null;
    }

    private static void put(Properties target, String name, @Nullable String value) {
        if (value == null) {
            target.remove(name);
        } else {
            target.setProperty(name, value);
        }
    }

    /** The URL with this data source's login and settings. */
    final AtollUrl address() throws SQLException {
        AtollUrl known = parsed;
        if (known != null) {
            return known;
        }
        synchronized (this) {
            parsed = AtollUrl.parse(url, properties);
            return parsed;
        }
    }

    /** The URL with another login. */
    final synchronized AtollUrl address(@Nullable String user, @Nullable String password) throws SQLException {
        Properties login = (Properties) properties.clone();
        put(login, JdbcUrl.USER, user);
        put(login, JdbcUrl.PASSWORD, password);
        return AtollUrl.parse(url, login);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return new AtollConnection(AtollConnection.openSession(address()));
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return new AtollConnection(AtollConnection.openSession(address(user, password)));
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
        setProperty(Setting.CONNECT_TIMEOUT.name(), seconds > 0 ? Long.toString(seconds * 1000L) : null);
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return new AtollDriver().getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return Wrappers.unwrap(this, null, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return Wrappers.wraps(this, null, type);
    }
}
