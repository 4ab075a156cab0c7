package dev.atoll.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.catalog.Dbms;
import dev.atoll.jdbc.AtollDataSource;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Tables spread over three databases by their column {@code id}, as one contender reaches them. All contenders give the
 * sites' drivers the same options.
 */
final class Shards implements AutoCloseable {
    static final int SITES = 3;
    private static final int POOL_SIZE = 16;

    interface Source {
        Connection connect() throws SQLException;
    }

    private final List<Source> sources = new ArrayList<>();
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final Cluster cluster;

    private final Kind kind;

    private enum Kind {
        BY_HAND,
        ATOLL,
        SHARDINGSPHERE
    }

    private final List<Connection> keptOpen = new ArrayList<>();

    private Shards(Dbms dbms, Kind kind) throws SQLException {
        this.kind = kind;
        List<Database> sites = new ArrayList<>();
        while (sites.size() < SITES) {
            Database site = Servers.create(dbms).withFastBatches();
            sites.add(
                    switch (dbms) {
                        case H2 ->
                            kind == Kind.SHARDINGSPHERE
                                    ? site.with("MODE=MySQL").with("DATABASE_TO_UPPER=false")
                                    : site;
                        case MYSQL ->
                            site.with("useServerPrepStmts=true")
                                    .with("cachePrepStmts=true")
                                    .with("useLocalSessionState=true");
                        case POSTGRESQL -> site;
                    });
        }
        cluster = new Cluster(sites);
    }

    /** A HikariCP pool for each site, which the application picks. Tables are given as name and columns. */
    static Shards byHand(Dbms dbms, Map<String, String> tables) throws SQLException {
        Shards shards = new Shards(dbms, Kind.BY_HAND);
        for (Database site : shards.sitesWith(tables)) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(site.url());
            pool.setUsername(site.user());
            pool.setMaximumPoolSize(POOL_SIZE);
            shards.pools.add(pool);
            shards.sources.add(pool::getConnection);
        }
        return shards;
    }

    static Shards atoll(Dbms dbms, Map<String, String> tables) throws SQLException {
        Shards shards = new Shards(dbms, Kind.ATOLL);
        shards.cluster.createSites();
        for (var table : tables.entrySet()) {
            shards.cluster.execute(
                    create(table), "DISTRIBUTE TABLE " + table.getKey() + " BY HASH (id) (AT home, AT b, AT c)");
        }
        AtollDataSource source = new AtollDataSource();
        source.setUrl(shards.cluster.url());
        source.setUser(shards.cluster.site("home").user());
        source.setPassword("");
        shards.sources.add(source::getConnection);
        // Atoll's pools close a second after its last connection, which would happen while the others are timed.
        shards.keptOpen.add(source.getConnection());
        return shards;
    }

    static Shards shardingSphere(Dbms dbms, Map<String, String> tables) throws SQLException, IOException {
        Shards shards = new Shards(dbms, Kind.SHARDINGSPHERE);
        Path file = Files.createTempFile("shardingsphere", ".yaml");
        Files.writeString(file, shardingSphereYaml(shards.sitesWith(tables), tables.keySet()));
        String url = "jdbc:shardingsphere:absolutepath:" + file;
        Driver driver = DriverManager.getDriver(url);
        Properties none = new Properties();
        driver.connect(url, none).close(); // reads the file, and keeps a data source for the URL
        Files.delete(file);
        shards.sources.add(() -> driver.connect(url, none));
        return shards;
    }

    private static String shardingSphereYaml(List<Database> sites, Set<String> tables) {
        StringBuilder yaml = new StringBuilder("databaseName: " + Servers.uniqueName() + "\ndataSources:\n");
        for (int i = 0; i < sites.size(); i++) {
            yaml.append("""
                      site%d:
                        dataSourceClassName: %s
                        jdbcUrl: '%s'
                        username: %s
                        password: ''
                        maximumPoolSize: %d
                    """.formatted(
                            i,
                            HikariDataSource.class.getName(),
                            sites.get(i).url(),
                            sites.get(i).user(),
                            POOL_SIZE));
        }
        yaml.append("""
                rules:
                - !SHARDING
                  defaultDatabaseStrategy: {standard: {shardingColumn: id, shardingAlgorithmName: by_id}}
                  shardingAlgorithms:
                    by_id:
                      type: INLINE
                      props: {algorithm-expression: 'site${id % 3}', allow-range-query-with-inline-sharding: true}
                  tables:
                """);
        tables.forEach(table -> yaml.append("    %s: {actualDataNodes: 'site${0..2}.%s'}\n".formatted(table, table)));
        return yaml.toString();
    }

    private List<Database> sitesWith(Map<String, String> tables) throws SQLException {
        List<Database> sites = databases();
        for (Database site : sites) {
            site.execute(tables.entrySet().stream().map(Shards::create).toArray(String[]::new));
        }
        return sites;
    }

    private static String create(Map.Entry<String, String> table) {
        return "CREATE TABLE " + table.getKey() + " (" + table.getValue() + ")";
    }

    /** Adds the rows with ids from 0. Only Atoll knows where its rows go; the peers' go straight to their sites. */
    void fill(String table, int count, IntFunction<List<?>> row) throws SQLException {
        if (kind == Kind.ATOLL) {
            Jdbc.insert(cluster.atoll(), table, IntStream.range(0, count).mapToObj(row));
        }
        for (int i = 0; i < SITES; i++) {
            Database site = cluster.site(cluster.siteNames().get(i));
            if (kind != Kind.ATOLL) {
                try (Connection connection = site.connect()) {
                    Jdbc.insert(
                            connection,
                            table,
                            IntStream.iterate(i, id -> id < count, id -> id + SITES)
                                    .mapToObj(row));
                }
            }
            site.analyze();
        }
    }

    List<Database> databases() {
        return cluster.siteNames().stream().map(cluster::site).toList();
    }

    /** One for each site where the application routes; else a single one. */
    List<Source> sources() {
        return sources;
    }

    int route(long id) {
        return (int) (id % sources.size());
    }

    Connection connect(long id) throws SQLException {
        return sources.get(route(id)).connect();
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : keptOpen) {
            connection.close();
        }
        pools.forEach(HikariDataSource::close);
        cluster.close();
    }
}
