package dev.atoll.benchmarks;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import dev.atoll.tests.Topology;
import dev.atoll.tests.Workload;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The peer for queries: a PostgreSQL coordinator with hash-partitioned postgres_fdw tables over three sites, tuned
 * with remote estimates, asynchronous scans, large fetches, and partitionwise joins and aggregates.
 */
final class ForeignTables implements AutoCloseable {
    private final Cluster sites = new Cluster(Cluster.databases(Topology.POSTGRESQL));
    private final Database coordinator = Servers.create(Dbms.POSTGRESQL);

    ForeignTables() throws SQLException {}

    /** The settings that every PostgreSQL database in the comparison gets. */
    static void tune(Database database) throws SQLException {
        if (database.dbms() == Dbms.POSTGRESQL) {
            set(database, "work_mem = '64MB'", "jit = off");
        }
    }

    void load(Workload workload) throws SQLException {
        tune(coordinator);
        set(coordinator, "enable_partitionwise_join = on", "enable_partitionwise_aggregate = on");
        try (Connection connection = coordinator.withFastBatches().connect()) {
            Jdbc.execute(connection, "CREATE EXTENSION postgres_fdw");
            for (String name : sites.siteNames()) {
                Database site = sites.site(name);
                tune(site);
                Jdbc.execute(
                        connection,
                        "CREATE SERVER " + name + " FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname '" + site.name()
                                + "', host '', port '', sslmode 'disable', use_remote_estimate 'true', async_capable 'true',"
                                + " fetch_size '10000', batch_size '1000')",
                        "CREATE USER MAPPING FOR CURRENT_USER SERVER " + name + " OPTIONS (user 'postgres')");
                point(name, site);
            }
            for (Workload.Relation table : workload.tables()) {
                if (table.hashColumn() == null) {
                    table.create(connection);
                    table.index(connection);
                } else {
                    partition(connection, table);
                }
                table.fill(connection);
            }
            sites.analyze(List.of());
            for (Workload.Relation table : workload.tables()) {
                Jdbc.execute(connection, "ANALYZE " + table.name());
            }
        }
    }

    private void partition(Connection connection, Workload.Relation table) throws SQLException {
        Jdbc.execute(
                connection,
                "CREATE TABLE %s (%s) PARTITION BY HASH (%s)"
                        .formatted(table.name(), String.join(", ", table.columns()), table.hashColumn()));
        List<String> names = sites.siteNames();
        for (String name : names) {
            try (Connection site = sites.site(name).connect()) {
                table.create(site);
                table.index(site);
            }
            Jdbc.execute(
                    connection,
                    ("CREATE FOREIGN TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES WITH (MODULUS %3$d, REMAINDER %4$d)"
                                    + " SERVER %2$s OPTIONS (table_name '%1$s')")
                            .formatted(table.name(), name, names.size(), names.indexOf(name)));
        }
    }

    /** From now on the coordinator reaches its sites through relays. */
    void reachThrough(Links links) throws SQLException, IOException {
        for (String name : sites.siteNames()) {
            point(name, links.to(sites.site(name)));
        }
    }

    Connection connect() throws SQLException {
        return coordinator.connect();
    }

    private void point(String server, Database site) throws SQLException {
        coordinator.execute("ALTER SERVER " + server + " OPTIONS (SET host '"
                + site.address().replace(":", "', SET port '") + "')");
    }

    private static void set(Database database, String... settings) throws SQLException {
        database.execute(Stream.of(settings)
                .map(setting -> "ALTER DATABASE " + database.name() + " SET " + setting)
                .toArray(String[]::new));
    }

    @Override
    public void close() throws SQLException {
        try (sites) {
            coordinator.close();
        }
    }
}
