package dev.atoll.dialect.h2;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Checksums;
import dev.atoll.dialect.PhysicalTable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Digests of rows at H2. */
final class H2Checksums extends Checksums {
    static final Checksums INSTANCE = new H2Checksums();

    /** {@code CONCAT} takes a null for an empty text, which no value is once a text has its length before it. */
    @Override
    public String ownDigest(PhysicalTable table, List<String> columns) {
        return columns.stream()
                .map(column -> {
                    ColumnType type = table.column(column).type();
                    String value = table.quote(column);
                    return switch (type.kind()) {
                        case BINARY -> hexHash(value);
                        case CHAR, TEXT, JSON, OTHER ->
                            "LENGTH(" + printed(value, type) + "), ':', " + printed(value, type);
                        default -> value;
                    };
                })
                .collect(Collectors.joining(", '|', ", "ORA_HASH(CONCAT(", ", '|'))"));
    }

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
        return type.sql().toUpperCase(Locale.ROOT).startsWith("JAVA_OBJECT")
                ? hexHash("CAST(" + value + " AS VARBINARY)")
                : "CAST(" + value + " AS VARCHAR)";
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
