package dev.atoll.replication;

import dev.atoll.sql.SiteNames;
import java.sql.Connection;
import java.sql.SQLException;

/** One connection to each of some sites. */
public interface SiteConnections {
    Connection at(String site) throws SQLException;

    SiteNames names(String site) throws SQLException;
}
