package dev.atoll.jdbc;

import dev.atoll.plan.Sql;
import dev.atoll.session.Session;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * PostgreSQL's {@code Blob} and {@code Clob}, of which a row holds only a number. The objects live at {@code home}, as
 * sequences do, so the number means the same wherever the row is or moves to.
 */
final class LargeObjects {
    /** Makes something of a result whose one column holds an object's number. */
    interface Getter<T> {
        T get(ResultSet row) throws SQLException;
    }

    private LargeObjects() {}

    static boolean areAtHome(Session session) {
        return session.dialect().sessions().keepsLargeObjectsApart();
    }

    /** Lets the driver's own setter store an object, in the current transaction, and gives its number. */
    static long store(Session session, Sql.Binding setter) throws SQLException {
        return atHome(session, setter, row -> row.getLong(1));
    }

    /** The object reads and writes through the session's connection to {@code home}. */
    static <T> T open(Session session, long number, Getter<T> getter) throws SQLException {
        return atHome(session, (statement, position) -> statement.setLong(position, number), getter);
    }

    private static <T> T atHome(Session session, Sql.Binding number, Getter<T> getter) throws SQLException {
        return session.home().change(site -> {
            try (PreparedStatement echo = site.prepareStatement("SELECT ?")) {
                number.bind(echo, 1);
                ResultSet row = echo.executeQuery();
                row.next();
                return getter.get(row);
            }
        });
    }
}
