package dev.atoll.tests;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as one application instance sees it: through a {@link Relay} of its own to each site, and with every site as
 * an entry of its URL. Two vantages with different links cut make a one-sided partition. H2 sites must be on a server.
 */
public final class Vantage implements AutoCloseable {
    private final Cluster cluster;
    private final Map<String, Relay> links = new LinkedHashMap<>();
    private final Properties properties;
    private @Nullable Connection connection;

    /** The settings are names and values in turn. */
    public Vantage(Cluster cluster, String... settings) throws IOException {
        this.cluster = cluster;
        properties = cluster.properties();
        for (String site : cluster.siteNames()) {
            String address = cluster.site(site).address();
            links.put(site, new Relay(address.replaceAll("^tcp://|/.*", "")));
            properties.setProperty("atoll.site." + site + ".url", site(site).url());
        }
        for (int i = 0; i < settings.length; i += 2) {
            properties.setProperty(settings[i], settings[i + 1]);
        }
    }

    private Database site(String name) {
        Database direct = cluster.site(name);
        return direct.via(
                direct.address().replaceFirst("[\\w.]+:\\d+", link(name).address()));
    }

    public Relay link(String site) {
        return Objects.requireNonNull(links.get(site), site);
    }

    /** Its entries are the sites that take the same login as {@code home}. */
    public String url() {
        return cluster.siteNames().stream()
                .map(this::site)
                .filter(site -> site.dbms() == cluster.dialect())
                .map(site -> site.url().substring("jdbc:".length()))
                .collect(Collectors.joining("|", "jdbc:atoll:", ""));
    }

    public Properties properties() {
        return properties;
    }

    /** A new connection, which the caller closes. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), properties);
    }

    /** The vantage's own connection, which keeps its instance alive. */
    public Connection atoll() throws SQLException {
        if (connection == null) {
            connection = connect();
        }
        return connection;
    }

    public void execute(String... statements) throws SQLException {
        Jdbc.execute(atoll(), statements);
    }

    public List<String> rows(String query, @Nullable Object... parameters) throws SQLException {
        return Jdbc.rows(atoll(), query, parameters);
    }

    /** Each copy of the table as {@code fragment site role state}. */
    public List<String> copies(String table) throws SQLException {
        return Jdbc.columns(atoll(), "SHOW FRAGMENTS FOR " + table, "fragment", "site", "role", "state").stream()
                .map(copy -> String.join(" ", copy))
                .toList();
    }

    /** Closes its own connection, and so ends the instance unless others are open. */
    public void disconnect() throws SQLException {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        links.values().forEach(Relay::restore);
        try {
            disconnect();
        } finally {
            for (Relay link : links.values()) {
                link.close();
            }
        }
    }
}
