package dev.atoll.dialect;

import dev.atoll.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** Makes a site refuse the direct writes that a {@link Guard} forbids, while Atoll's own go through. */
public interface Guards {
    /** How the names of all that a guard consists of begin. */
    String PREFIX = "atoll_guard_";

    /**
     * The statements that create the guard's triggers and checks, each under the name of what it creates.
     *
     * @param stem how those names begin
     * @param fenced the name by which Atoll is going to use the table
     */
    Map<String, String> parts(Connection site, TableName table, Guard guard, String stem, String fenced)
            throws SQLException;

    /** The statements that drop what the table has of any guard, each under the name of what it drops. */
    Map<String, String> installed(Connection site, TableName table) throws SQLException;

    /** Whether the site failed to create a part because it cannot have one, for lack of a privilege or a class. */
    default boolean isBeyondSite(SQLException error) {
        return false;
    }

    /** The statement that creates or replaces a view through which only what the guard allows can be done, if any can. */
    default Optional<String> view(Connection site, TableName view, TableName table, Guard guard) throws SQLException {
        return Optional.empty();
    }
}
