package dev.atoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** Runs one application on a plain database and on Atoll, with nothing changed but the URL. */
final class Applications {
    /** Where an application connects. */
    record Target(String url, Properties properties, boolean distributed) {
        Connection connect() throws SQLException {
            return DriverManager.getConnection(url, properties);
        }

        String user() {
            return properties.getProperty("user");
        }

        /** The URL with all settings but the login. Each number is another instance, with a catalog of its own. */
        String url(int instance) {
            String separator = url.contains(":h2:") ? ";" : "&";
            return !distributed
                    ? url
                    : properties.stringPropertyNames().stream()
                            .filter(name -> name.startsWith("atoll."))
                            .map(name -> separator + name + "=" + properties.getProperty(name))
                            .collect(Collectors.joining("", url + separator + "atoll.poolSize=" + (10 + instance), ""));
        }

        HikariDataSource pool() {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setDataSourceProperties(properties);
            pool.setMaximumPoolSize(4);
            pool.setMinimumIdle(1);
            return pool;
        }

        /** One of Atoll's own statements, or on the plain database another that does no harm. */
        String layout(String statement) {
            return distributed ? statement : "SELECT 1";
        }
    }

    /** Gives what it saw. */
    interface Application {
        List<?> run(Target target) throws Exception;
    }

    private Applications() {}

    static List<Topology> topologies() {
        return Topology.selectedOr(Topology.H2, Topology.MYSQL, Topology.POSTGRESQL);
    }

    /**
     * The application must see the same on both, and leave these tables distributed.
     *
     * @param rules each a table's name, then the layout that it gets when it is created; or only the name
     */
    static void assertSame(Topology topology, List<String> rules, Application application) throws Exception {
        try (Cluster cluster = Cluster.start(topology)) {
            for (String rule : rules) {
                if (rule.contains(" ")) {
                    cluster.execute("DISTRIBUTE TABLE " + rule.replaceFirst(" ", " WHEN CREATED "));
                }
            }
            Properties login = new Properties();
            login.setProperty("user", cluster.oracle().user());
            List<?> expected = application.run(new Target(cluster.oracle().url(), login, false));
            List<?> actual = application.run(new Target(cluster.url(), cluster.properties(), true));
            assertThat(actual).isNotEmpty().isEqualTo(expected);
            for (String rule : rules) {
                assertThat(cluster.rows("SHOW FRAGMENTS FOR " + rule.split(" ", 2)[0]))
                        .as(rule)
                        .hasSizeGreaterThan(1);
            }
            cluster.assertCopiesAgree();
        }
    }
}
