package dev.atoll.dialect.h2;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Checksums;

/** Digests of rows at H2. */
final class H2Checksums extends Checksums {
    static final Checksums INSTANCE = new H2Checksums();

    @Override
    protected String hash(String text) {
        return "CAST(X'0000' || SUBSTRING(HASH('SHA-256', " + text + ") FROM 1 FOR 6) AS BIGINT)";
    }

    @Override
    protected String hexHash(String bytes) {
        return "RAWTOHEX(HASH('SHA-256', " + bytes + "))";
    }

    @Override
    protected String printed(String value, ColumnType type) {
        return "CAST(" + value + " AS VARCHAR)";
    }

    /** Values that only H2 can keep need not print as elsewhere, and must not lose their nanoseconds. */
    @Override
    protected String temporal(String value, ColumnType type) {
        if (type.kind() == ColumnType.Kind.DATE || type.scale() > 6) {
            return printed(value, type);
        }
        return switch (type.kind()) {
            case TIME -> "TO_CHAR(" + value + ", 'HH24:MI:SS.FF6')";
            case TIMESTAMP -> "TO_CHAR(" + value + ", 'YYYY-MM-DD HH24:MI:SS.FF6')";
            default -> "TO_CHAR(" + value + " AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.FF6')";
        };
    }
}
