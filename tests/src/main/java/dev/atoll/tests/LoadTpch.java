package dev.atoll.tests;

import dev.atoll.catalog.Dbms;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Loads TPC-H into databases that stay, for work on plans, and prints their URLs. */
public final class LoadTpch {
    private LoadTpch() {}

    /**
     * The arguments are a name, a {@link Topology}, a scale, and optionally a {@link Tpch.Layout}. The databases are
     * NAME_home, NAME_b, NAME_c, and the plain NAME_one; H2's are files in the temporary directory.
     */
    public static void main(String[] arguments) throws SQLException {
        String name = arguments[0];
        Topology topology = Topology.valueOf(arguments[1].toUpperCase(Locale.ROOT));
        double scale = Double.parseDouble(arguments[2]);
        Tpch.Layout layout = arguments.length > 3 ? Tpch.Layout.valueOf(arguments[3].toUpperCase(Locale.ROOT)) : Tpch.Layout.STANDARD;

        List<Database> sites = new ArrayList<>();
        for (String site : List.of("home", "b", "c")) {
            sites.add(recreate(topology.sites().get(sites.size()), name + "_" + site).withFastBatches());
        }
        Cluster cluster = Cluster.start(sites);
        Tpch.load(cluster, layout, scale);
        cluster.atoll().close();
        System.out.println(cluster.url() + " " + cluster.properties());

        Database one = recreate(topology.dialect(), name + "_one");
        Tpch.load(one, scale);
        System.out.println(one.url());
    }

    private static Database recreate(Dbms dbms, String name) throws SQLException {
        if (dbms == Dbms.H2) {
            Database file = Database.h2File(Path.of(System.getProperty("java.io.tmpdir")), name);
            file.execute("DROP ALL OBJECTS");
            return file;
        }
        new Database(dbms, Servers.address(dbms), name).close();
        return Database.create(dbms, Servers.address(dbms), name);
    }
}
