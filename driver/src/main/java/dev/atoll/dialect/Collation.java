package dev.atoll.dialect;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** How one collation compares text. Thread-safe. A {@code CHAR} value comes without its trailing spaces. */
public interface Collation {
    /** Bytes that are equal exactly when the texts are. Part of the stored hash format. */
    default byte[] key(String text) throws SQLException {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Gets ready to give the keys of these texts. */
    default void prefetch(Collection<String> texts) throws SQLException {}

    int compare(String left, String right) throws SQLException;

    /** A site of the dialect, for what only the DBMS knows. */
    interface Source {
        /** The values of the query's first row; none if it has no row. */
        List<Object> row(String query, List<?> parameters) throws SQLException;
    }
}
