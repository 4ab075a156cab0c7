package dev.atoll.session;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The results of one execution, in the order in which JDBC steps through them. Holds resources until it is closed. */
public interface Outcome extends AutoCloseable {
    /** Before the first execution, and after the last result. */
    Outcome NONE = new Outcome() {};

    /** The current result, if that is rows. Ask once. */
    default @Nullable Answer rows() throws SQLException {
        return null;
    }

    /** The current result, if that is a count; otherwise -1. */
    default long count() throws SQLException {
        return -1;
    }

    /** Steps to the next result, as {@link Statement#getMoreResults(int)} does, and gives what holds it. */
    default Outcome next(int current) throws SQLException {
        close();
        return NONE;
    }

    default @Nullable Answer keys() throws SQLException {
        return null;
    }

    default @Nullable SQLWarning warnings() throws SQLException {
        return null;
    }

    /** Says that the application has closed the current rows. */
    default void rowsClosed() throws SQLException {}

    @Override
    default void close() throws SQLException {}
}
