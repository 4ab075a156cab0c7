package dev.atoll.dialect.postgresql;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Queries;
import dev.atoll.plan.Input;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.postgresql.PGStatement;

final class PostgreSqlQueries implements Queries {
    static final Queries INSTANCE = new PostgreSqlQueries();

    @Override
    public String uncached(String sql) {
        return "/* " + UUID.randomUUID() + " */ " + sql;
    }

    @Override
    public boolean sortsNullsFirst() {
        return false;
    }

    /** The default collation is always deterministic; one that the user created need not be. */
    @Override
    public boolean comparesTextExactly(ColumnType type) {
        return type.collation() == null || sortsTextByCodePoint(type);
    }

    @Override
    public boolean sortsTextByCodePoint(ColumnType type) {
        return "C".equals(type.collation()) || "POSIX".equals(type.collation()) || "ucs_basic".equals(type.collation());
    }

    @Override
    public String countTemplate() {
        return "CAST(COALESCE({0}, 0) AS bigint)";
    }

    @Override
    public String sumTemplate() {
        return "CAST({0} AS {1})";
    }

    @Override
    public String averageTemplate() {
        return "({0} / {1})";
    }

    /** {@code SUM} adds reals as reals but {@code AVG} as doubles. This widens a real, and changes no other type. */
    @Override
    public String averagedTemplate() {
        return "({0}) * 1";
    }

    @Override
    public DependentColumns dependentColumns() {
        return DependentColumns.AS_KEYS;
    }

    @Override
    public String lockClause(String clause) {
        return clause.replaceFirst(" WAIT [\\d.]+", "");
    }

    @Override
    public int streamingFetchSize() {
        return 2_000;
    }

    /** A named statement gets a generic plan after five runs, which takes every array for ten elements. */
    @Override
    public void planEachTime(PreparedStatement statement) throws SQLException {
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }

    @Override
    public int temporaryTableFrom(Input.Use use) {
        return switch (use) {
            case JOINED_ON_FEW_VALUES -> 200;
            case PROBED -> 1_000;
            case READ, JOINED -> Integer.MAX_VALUE;
        };
    }

    @Override
    public TemporaryTable temporaryTable(
            String name, List<String> columns, List<String> indexes, Input.Use use, boolean autoCommit) {
        // Joins build their own hash tables. Unlike a B-tree, a hash index takes values of any length.
        List<String> after = new ArrayList<>();
        if (use == Input.Use.PROBED) {
            indexes.forEach(index -> after.add("CREATE INDEX ON " + name + " USING hash (" + index + ")"));
        }
        after.add("ANALYZE " + name);
        String create = "CREATE TEMPORARY TABLE " + name + " (" + String.join(", ", columns) + ")";
        return autoCommit
                ? new TemporaryTable(List.of(create), after, List.of("DROP TABLE IF EXISTS " + name))
                : new TemporaryTable(List.of(create + " ON COMMIT DROP"), after, List.of());
    }
}
