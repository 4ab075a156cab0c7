package dev.atoll.tests.publication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs syncs in the background, over links that a test cuts. To the sites an agent whose links are all cut is one that was
 * killed. It enters through the cluster's H2 site, which is in this process.
 */
final class FlakyAgent implements AutoCloseable {
    private final List<Relay> links = new ArrayList<>();
    private final Connection connection;
    private CompletableFuture<Boolean> running = CompletableFuture.completedFuture(true);

    FlakyAgent(Cluster cluster) throws IOException, SQLException {
        String entry = cluster.siteNames().stream()
                .filter(site -> cluster.site(site).dbms() == Dbms.H2)
                .findFirst()
                .orElse("home");
        Properties properties = cluster.properties(entry);
        for (String name : cluster.siteNames()) {
            Database site = cluster.site(name);
            if (site.dbms() != Dbms.H2) {
                links.add(new Relay(site.address()));
                properties.setProperty(
                        "atoll.site." + name + ".url",
                        site.via(links.get(links.size() - 1).address()).url());
            }
        }
        connection = DriverManager.getConnection(cluster.site(entry).atollUrl(), properties);
    }

    /** Begins a sync, and has some links cut after a random number of round trips, or none. */
    void sync(String subscription, Random random) {
        running.join();
        List<Relay> doomed =
                links.stream().filter(link -> random.nextInt(3) == 0).toList();
        long until = roundTrips() + random.nextInt(250);
        CompletableFuture<Boolean> sync = CompletableFuture.supplyAsync(() -> attempt(subscription), FlakyAgent::start);
        running = CompletableFuture.supplyAsync(
                () -> {
                    while (!sync.isDone() && roundTrips() < until) {
                        LockSupport.parkNanos(100_000);
                    }
                    doomed.forEach(Relay::cut);
                    doomed.forEach(Relay::restore);
                    return sync.join();
                },
                FlakyAgent::start);
    }

    private static void start(Runnable work) {
        new Thread(work).start();
    }

    private long roundTrips() {
        return links.stream().mapToLong(Relay::roundTrips).sum();
    }

    private boolean attempt(String subscription) {
        try {
            Jdbc.execute(connection, "SYNC SUBSCRIPTION " + subscription);
            return true;
        } catch (SQLException error) {
            assertThat(error.getMessage()).doesNotContain("FROM SNAPSHOT");
            return false;
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        try (connection) {
            running.join();
        }
        for (Relay link : links) {
            link.close();
        }
    }
}
