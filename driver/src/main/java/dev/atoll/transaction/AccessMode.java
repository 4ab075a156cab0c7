package dev.atoll.transaction;

/** Whether transactions may write. Who forbade it matters, because drivers and servers refuse in different ways. */
public enum AccessMode {
    READ_WRITE,
    /** By {@code Connection.setReadOnly}. */
    READ_ONLY_BY_JDBC,
    READ_ONLY_BY_SQL
}
