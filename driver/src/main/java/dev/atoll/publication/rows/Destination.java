package dev.atoll.publication.rows;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables that an {@link OrderedWriter} changes, all on one connection. Parents come before their children. */
public interface Destination {
    Connection connection();

    List<TableRows> tables();

    Constraints constraints() throws SQLException;

    /** Runs changes of one kind to one table. No two are of the same row. */
    void write(int table, RowChange.Kind kind, List<@Nullable Object[]> values) throws SQLException;
}
