package dev.atoll.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The triggers that fill a {@link ChangeLog}. Creating and removing them can be repeated, from any state. */
public interface Capturing {
    /**
     * Creates the log and its triggers. They see cascades, and either see or prevent {@code TRUNCATE}, where the DBMS
     * allows that. Transactions that wrote before have ended when {@link Schemas#drain} says so.
     */
    void install(Connection site, ChangeLog log) throws SQLException;

    void remove(Connection site, String schema, String name) throws SQLException;

    /** Whether the triggers are in place, and nothing is known to have emptied the table behind them. */
    boolean isIntact(Connection site, ChangeLog log) throws SQLException;

    /** Whether the error says that this account or server cannot have such triggers at all. */
    boolean isRefusal(SQLException error);

    /** Sets the text that the log keeps beside the connection's later changes. */
    void setOrigin(Connection site, @Nullable String origin) throws SQLException;

    /** A {@code DELETE} up to its {@code WHERE}, which will touch no rows but those whose primary keys it lists. */
    default String deleteByPrimaryKey(String table) {
        return "DELETE FROM " + table;
    }
}
