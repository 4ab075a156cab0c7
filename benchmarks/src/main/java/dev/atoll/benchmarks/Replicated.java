package dev.atoll.benchmarks;

import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.LocalServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A table {@code item} in two PostgreSQL databases. The second has had its snapshot, and takes no changes until told to. */
abstract class Replicated implements AutoCloseable {
    static final String TABLE = "CREATE TABLE item (id INT PRIMARY KEY, amount BIGINT NOT NULL, note VARCHAR(40))";

    private final Database publisher;
    private final Database subscriber;

    private Replicated(LocalServer server, int rows) throws SQLException {
        publisher = server.create();
        subscriber = server.create();
        publisher.execute(TABLE, "INSERT INTO item SELECT n, n, md5(n::text) FROM generate_series(1, " + rows + ") n");
    }

    static Replicated logically(LocalServer server, int rows) throws SQLException {
        return new Logical(server, rows);
    }

    static Replicated byAtoll(LocalServer server, int rows) throws SQLException {
        return new Published(server, rows);
    }

    final Database publisher() {
        return publisher;
    }

    final Database subscriber() {
        return subscriber;
    }

    /** How long the subscriber takes to get all changes, of which the last inserts the row 0. */
    abstract Duration catchUp() throws SQLException;

    /** Has it take changes as they come. */
    abstract void follow() throws SQLException;

    final void requireEqual() throws SQLException {
        String digest = "SELECT COUNT(*), SUM(id * amount), SUM(hashtext(note)) FROM item";
        if (!publisher.rows(digest).equals(subscriber.rows(digest))) {
            throw new IllegalStateException("The subscriber's rows differ from the publisher's");
        }
    }

    static void await(Connection connection, String query) throws SQLException {
        while (Jdbc.rows(connection, query).isEmpty()) {
            LockSupport.parkNanos(2_000_000);
        }
    }

    @Override
    public void close() throws SQLException {
        try (publisher) {
            subscriber.close();
        }
    }

    private static final class Logical extends Replicated {
        private final String name = publisher().name();

        Logical(LocalServer server, int rows) throws SQLException {
            super(server, rows);
            // Within one server a subscription cannot create its own slot. The launcher would start workers only every
            // 5 s.
            publisher()
                    .execute(
                            "ALTER SYSTEM SET wal_retrieve_retry_interval = 10",
                            "SELECT pg_reload_conf()",
                            "CREATE PUBLICATION items FOR TABLE item",
                            "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
            String[] address = server.address().split(":", 2);
            subscriber()
                    .execute(
                            TABLE,
                            "CREATE SUBSCRIPTION %1$s CONNECTION 'host=%2$s port=%3$s user=postgres dbname=%1$s' PUBLICATION items"
                                            .formatted(name, address[0], address[1])
                                    + " WITH (create_slot = false, binary = true)");
            try (Connection connection = subscriber().connect()) {
                await(connection, "SELECT 1 FROM pg_subscription_rel WHERE srsubstate = 'r'");
                Jdbc.execute(connection, "ALTER SUBSCRIPTION " + name + " DISABLE", "ANALYZE item");
                await(connection, "SELECT 1 FROM pg_replication_slots WHERE NOT active AND slot_name = '" + name + "'");
            }
        }

        /** The clock starts only once its worker runs. */
        @Override
        Duration catchUp() throws SQLException {
            try (Connection connection = subscriber().connect()) {
                follow();
                long start = System.nanoTime();
                await(connection, "SELECT 1 FROM item WHERE id = 0");
                return Duration.ofNanos(System.nanoTime() - start);
            }
        }

        @Override
        void follow() throws SQLException {
            try (Connection connection = subscriber().connect()) {
                Jdbc.execute(connection, "ALTER SUBSCRIPTION " + name + " ENABLE");
                await(connection, "SELECT 1 FROM pg_stat_subscription WHERE pid IS NOT NULL");
            }
        }

        @Override
        public void close() throws SQLException {
            subscriber().execute("DROP SUBSCRIPTION " + name);
            super.close();
        }
    }

    private static final class Published extends Replicated {
        private final Cluster cluster;
        private @Nullable Connection agent;

        Published(LocalServer server, int rows) throws SQLException {
            super(server, rows);
            cluster = Cluster.start(List.of(publisher(), subscriber()));
            cluster.execute(
                    "CREATE PUBLICATION items TYPE TRANSACTIONAL (TABLE item)",
                    "CREATE SUBSCRIPTION copy TO items AT b PUSH CONTINUOUS",
                    "SYNC SUBSCRIPTION copy");
            subscriber().execute("ANALYZE item");
        }

        @Override
        Duration catchUp() throws SQLException {
            long start = System.nanoTime();
            cluster.execute("SYNC SUBSCRIPTION copy");
            return Duration.ofNanos(System.nanoTime() - start);
        }

        @Override
        void follow() throws SQLException {
            Properties properties = cluster.properties();
            properties.setProperty("atoll.agent", "true");
            agent = DriverManager.getConnection(cluster.url(), properties);
        }

        @Override
        public void close() throws SQLException {
            cluster.execute("DROP PUBLICATION items");
            if (agent != null) {
                agent.close();
            }
            cluster.close();
        }
    }
}
