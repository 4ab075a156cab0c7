package dev.atoll.sql;

/**
 * A write inside another statement, or a CTE that must give all the parts of such a statement the same rows. Later
 * parts read its rows through a {@link From.CteRef} of this name.
 */
public record Nested(String name, BoundStatement statement, Output output) {
    /** Which rows it gives. */
    public enum Output {
        /** Those of the query, or of {@code RETURNING}. */
        RESULT,
        /** H2's {@code OLD TABLE}: the table's rows as they were. */
        OLD_ROWS,
        /** H2's {@code NEW TABLE} and {@code FINAL TABLE}. */
        NEW_ROWS
    }
}
