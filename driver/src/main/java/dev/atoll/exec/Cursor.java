package dev.atoll.exec;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * The rows of a query as they stream from the sites. Values are read from a site's own result set, and only sites of
 * the dialect's DBMS produce final rows, so every getter converts exactly as the dialect's driver does.
 */
public interface Cursor extends AutoCloseable {
    /** What one database would call the columns. A site's result set may have more columns than this, after them. */
    List<String> labels();

    boolean next() throws SQLException;

    /** The site's result set that is on the current row; before the first and after the last, any of them. */
    ResultSet current();

    /** Whether {@link #isLast} can be asked on this row. */
    default boolean looksAhead() throws SQLException {
        return true;
    }

    /** Whether no row follows the current one. */
    boolean isLast() throws SQLException;

    @Override
    void close() throws SQLException;
}
