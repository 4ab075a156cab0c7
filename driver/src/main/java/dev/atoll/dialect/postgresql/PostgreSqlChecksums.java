package dev.atoll.dialect.postgresql;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Checksums;
import dev.atoll.dialect.PhysicalTable;
import java.util.List;

/** Digests of rows at PostgreSQL. */
final class PostgreSqlChecksums extends Checksums {
    static final Checksums INSTANCE = new PostgreSqlChecksums();

    @Override
    public String ownDigest(PhysicalTable table, List<String> columns) {
        return "hashtextextended(CAST(ROW(" + table.list(columns) + ") AS text), 0)";
    }

    @Override
    protected String hash(String text) {
        return "('x' || encode(substr(sha256(convert_to(" + text + ", 'UTF8')), 1, 6), 'hex'))::bit(48)::bigint";
    }

    @Override
    protected String hexHash(String bytes) {
        return "encode(sha256(" + bytes + "), 'hex')";
    }

    @Override
    protected String printed(String value, ColumnType type) {
        return "CAST(" + value + " AS text) COLLATE \"C\"";
    }

    /** The pattern would print neither an era nor an infinity. */
    @Override
    protected String temporal(String value, ColumnType type) {
        if (type.kind() == ColumnType.Kind.DATE) {
            return printed(value, type);
        } else if (type.kind() == ColumnType.Kind.TIME) {
            return "to_char(" + value + ", 'HH24:MI:SS.US')";
        }
        String wallClock = type.kind() == ColumnType.Kind.INSTANT ? "(" + value + " AT TIME ZONE 'UTC')" : value;
        return "CASE WHEN isfinite(" + value + ") AND " + wallClock + " >= '0001-01-01' THEN to_char(" + wallClock
                + ", 'YYYY-MM-DD HH24:MI:SS.US') ELSE " + printed(wallClock, type) + " END";
    }
}
