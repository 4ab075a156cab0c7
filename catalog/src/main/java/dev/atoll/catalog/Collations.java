package dev.atoll.catalog;

import java.sql.SQLException;
import java.util.Collection;
import java.util.OptionalInt;

/** The dialect's view of text. The driver implements this, since some keys come from the DBMS itself. */
public interface Collations {
    /** Bytes that are equal exactly when the column compares the two texts as equal. Part of the stored hash format. */
    byte[] key(ColumnType type, String text);

    /** Orders two texts as the column does; empty where only the DBMS can. */
    OptionalInt compare(ColumnType type, String left, String right);

    /** Announces that {@link #key} is about to be asked for these texts, so that one round trip can serve them all. */
    default void prefetch(ColumnType type, Collection<String> texts) {}

    /** Thrown by any method here, and so by {@link Placement}, if the DBMS had to be asked and could not be. */
    final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final SQLException reason;

        public Unavailable(SQLException reason) {
            super(reason);
            this.reason = reason;
        }

        public SQLException reason() {
            return reason;
        }
    }
}
