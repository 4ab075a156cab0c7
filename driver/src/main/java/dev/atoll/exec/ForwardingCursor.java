package dev.atoll.exec;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A cursor that is another one, except for the methods that it overrides. */
public interface ForwardingCursor extends Cursor {
    Cursor rows();

    @Override
    default List<String> labels() {
        return rows().labels();
    }

    @Override
    default boolean next() throws SQLException {
        return rows().next();
    }

    @Override
    default ResultSet current() {
        return rows().current();
    }

    @Override
    default boolean looksAhead() throws SQLException {
        return rows().looksAhead();
    }

    @Override
    default boolean isLast() throws SQLException {
        return rows().isLast();
    }

    @Override
    default void close() throws SQLException {
        rows().close();
    }
}
