package dev.atoll.session;

/** What the JDBC method that runs a statement expects of it. */
public enum Expect {
    /** {@code executeQuery}. */
    ROWS,
    /** {@code executeUpdate}. */
    COUNT,
    /** {@code execute}. */
    ANY
}
