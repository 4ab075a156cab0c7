package dev.atoll.tests.replication;

import dev.atoll.tests.Cluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Finds what moves make at the sites. */
final class Leftovers {
    private static final Pattern OF_A_MOVE = Pattern.compile("(?i)atoll_(log_.*|.*_[efps]\\d+)");

    private Leftovers() {}

    /** Copies, shells, change logs and tables of progress, as {@code site:name} in lower case. */
    static List<String> of(Cluster cluster) throws SQLException {
        List<String> names = new ArrayList<>();
        for (String site : cluster.siteNames()) {
            try (Connection direct = cluster.site(site).connect();
                    ResultSet tables = direct.getMetaData()
                            .getTables(direct.getCatalog(), direct.getSchema(), "%", new String[] {
                                "TABLE", "VIEW", "SYNONYM"
                            })) {
                while (tables.next()) {
                    if (OF_A_MOVE.matcher(tables.getString("TABLE_NAME")).matches()) {
                        names.add(site + ":" + tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
                    }
                }
            }
        }
        return names;
    }
}
