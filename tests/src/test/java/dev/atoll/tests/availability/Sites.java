package dev.atoll.tests.availability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import dev.atoll.tests.Vantage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.h2.tools.Server;
import org.jspecify.annotations.Nullable;

/** A cluster that no instance reaches but through a {@link Vantage}, so that a link which is cut stays cut. */
public final class Sites implements AutoCloseable {
    private final List<Vantage> vantages = new ArrayList<>();
    private final List<Database> spares = new ArrayList<>();
    private @Nullable Server h2;
    public final Cluster cluster;

    /** The vantage from which the sites were joined. */
    public final Vantage app;

    Sites(Dbms... sites) throws Exception {
        List<Database> databases = new ArrayList<>();
        for (Dbms dbms : sites) {
            databases.add(create(dbms));
        }
        cluster = new Cluster(databases);
        try (Connection direct = cluster.connect()) {
            for (String site : cluster.siteNames().subList(1, sites.length)) {
                Jdbc.execute(
                        direct,
                        "CREATE SITE " + site + " URL '" + cluster.site(site).url() + "'");
            }
        }
        app = vantage();
    }

    public static Sites of(Dbms dbms, int count) throws Exception {
        return new Sites(Collections.nCopies(count, dbms).toArray(Dbms[]::new));
    }

    /** Another instance's view. */
    public Vantage vantage(String... settings) throws IOException {
        vantages.add(new Vantage(cluster, settings));
        return vantages.get(vantages.size() - 1);
    }

    /** An empty database that is not a site. */
    Database spare(Dbms dbms) throws SQLException {
        spares.add(create(dbms));
        return spares.get(spares.size() - 1);
    }

    private Database create(Dbms dbms) throws SQLException {
        if (dbms != Dbms.H2) {
            return Servers.create(dbms);
        } else if (h2 == null) {
            System.setProperty("h2.bindAddress", "127.0.0.1");
            h2 = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
        }
        return new Database(dbms, "tcp://127.0.0.1:" + h2.getPort() + "/mem:", Servers.uniqueName())
                .with("DB_CLOSE_DELAY=-1");
    }

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadline)
                    .as("still waiting until " + what)
                    .isNegative();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }

    /** Waits until no copy is stale, and compares them at their sites. */
    public void awaitWhole(Vantage from) throws Exception {
        await(
                "all copies are current",
                () -> !Jdbc.columns(from.atoll(), "SHOW FRAGMENTS", "state").contains(List.of("stale")));
        cluster.assertCopiesAgree(from.atoll());
    }

    @Override
    public void close() throws Exception {
        for (Vantage vantage : vantages) {
            vantage.close();
        }
        cluster.close();
        for (Database spare : spares) {
            spare.close();
        }
        if (h2 != null) {
            List<Database> all = new ArrayList<>(spares);
            cluster.siteNames().forEach(site -> all.add(cluster.site(site)));
            for (Database database : all) {
                if (database.dbms() == Dbms.H2) {
                    database.execute("SHUTDOWN");
                }
            }
            h2.stop();
        }
    }
}
