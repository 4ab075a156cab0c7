package dev.atoll.tests;

import dev.atoll.catalog.Dbms;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Loads a workload into databases that stay, for work on plans, and prints their URLs. */
public final class Load {
    private Load() {}

    /**
     * The arguments are a name, a {@link Topology}, a scale, and optionally a name for {@link Workload#named}. The databases are
     * NAME_home, NAME_b, NAME_c, and the plain NAME_one; H2's are files in the temporary directory.
     */
    public static void main(String[] arguments) throws SQLException {
        String name = arguments[0];
        Topology topology = Topology.valueOf(arguments[1].toUpperCase(Locale.ROOT));
        double scale = Double.parseDouble(arguments[2]);
        Workload workload = Workload.named(arguments.length > 3 ? arguments[3] : "tpch", scale);

        List<Database> sites = new ArrayList<>();
        for (String site : List.of("home", "b", "c")) {
            sites.add(recreate(topology.sites().get(sites.size()), name + "_" + site)
                    .withFastBatches());
        }
        Cluster cluster = Cluster.start(sites);
        workload.load(cluster);
        cluster.atoll().close();
        System.out.println(cluster.url() + " " + cluster.properties());

        Database one = recreate(topology.dialect(), name + "_one");
        workload.load(one);
        System.out.println(one.url());
    }

    private static Database recreate(Dbms dbms, String name) throws SQLException {
        if (dbms == Dbms.H2) {
            // The path as Atoll opens it, since H2 would take the plain one for another database.
            Database file = new Database(dbms, "retry:" + System.getProperty("java.io.tmpdir") + "/", name);
            file.execute("DROP ALL OBJECTS");
            return file;
        }
        new Database(dbms, Servers.address(dbms), name).close();
        return Database.create(dbms, Servers.address(dbms), name);
    }
}
