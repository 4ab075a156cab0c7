package dev.atoll.benchmarks;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** A relay in front of each server database. Embedded H2 has no link, and so no bytes to count. */
final class Links implements AutoCloseable {
    private final List<Relay> relays = new ArrayList<>();
    private final Duration delay;

    Links(Duration delay) {
        this.delay = delay;
    }

    Database to(Database database) throws IOException {
        if (database.dbms() == Dbms.H2) {
            return database;
        }
        Relay relay = new Relay(database.address());
        relay.delay(delay);
        relays.add(relay);
        return database.via(relay.address());
    }

    /** Enters Atoll with every site behind a relay. */
    Connection connect(Cluster cluster) throws IOException, SQLException {
        Properties properties = cluster.properties();
        Database home = to(cluster.site("home"));
        for (String site : cluster.siteNames()) {
            properties.setProperty(
                    "atoll.site." + site + ".url", (site.equals("home") ? home : to(cluster.site(site))).url());
        }
        return DriverManager.getConnection(home.atollUrl(), properties);
    }

    /** What one operation moves. The least of two runs leaves out new connections and health checks. */
    double kilobytes(Rounds.Operation operation) throws SQLException {
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 2; run++) {
            long before = bytes();
            operation.run();
            least = Math.min(least, bytes() - before);
        }
        return relays.isEmpty() ? Double.NaN : least / 1e3;
    }

    private long bytes() {
        return relays.stream().mapToLong(Relay::bytes).sum();
    }

    @Override
    public void close() throws IOException {
        for (Relay relay : relays) {
            relay.close();
        }
    }
}
