package dev.atoll.dialect.h2;

import dev.atoll.dialect.BulkRows;
import dev.atoll.dialect.Dictionary;
import dev.atoll.dialect.PhysicalTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** H2 runs a batch in one round trip, and parsing costs it more than executing. */
final class H2BulkRows implements BulkRows {
    static final BulkRows INSTANCE = new H2BulkRows();

    @Override
    public void insert(Connection site, PhysicalTable table, List<@Nullable Object[]> rows) throws SQLException {
        BulkRows.batch(
                site,
                "INSERT INTO " + table.sql() + " (" + table.list(table.names()) + ") OVERRIDING SYSTEM VALUE VALUES "
                        + BulkRows.parameters(table),
                table,
                rows);
    }

    @Override
    public void upsert(Connection site, PhysicalTable table, List<@Nullable Object[]> rows) throws SQLException {
        BulkRows.batch(
                site,
                "MERGE INTO " + table.sql() + " (" + table.list(table.names()) + ") KEY (" + table.list(table.key())
                        + ") VALUES " + BulkRows.parameters(table),
                table,
                rows);
    }

    /** Otherwise H2 would first write the whole result to a temporary file. */
    @Override
    public ResultSet stream(PreparedStatement query) throws SQLException {
        Dictionary.execute(query.getConnection(), "SET LAZY_QUERY_EXECUTION TRUE");
        try {
            return query.executeQuery();
        } finally {
            Dictionary.execute(query.getConnection(), "SET LAZY_QUERY_EXECUTION FALSE");
        }
    }

    @Override
    public boolean countsAtOnce() {
        return true;
    }
}
