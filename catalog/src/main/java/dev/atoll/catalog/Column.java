package dev.atoll.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column of a global table.
 *
 * @param name exactly as the dialect's DBMS stores it
 * @param expression the SQL of the default or of the generated value, in the dialect
 * @param onUpdate the SQL that every change of the row assigns
 * @param visible whether {@code *} includes it
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        Fill fill,
        @Nullable String expression,
        @Nullable String onUpdate,
        boolean visible) {
    /** Where the value comes from when a statement gives none. */
    public enum Fill {
        NULL,
        DEFAULT,
        GENERATED,
        IDENTITY
    }
}
