package dev.atoll.dialect.h2;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Queries;
import dev.atoll.plan.Input;
import java.util.ArrayList;
import java.util.List;

final class H2Queries implements Queries {
    static final Queries INSTANCE = new H2Queries();

    @Override
    public boolean sortsNullsFirst() {
        return true;
    }

    @Override
    public boolean comparesTextExactly(ColumnType type) {
        return type.collation() == null && !type.ignoresCase();
    }

    /** H2 sorts by UTF-16 unit, which puts emoji before the end of the basic plane. */
    @Override
    public boolean sortsTextByCodePoint(ColumnType type) {
        return false;
    }

    @Override
    public String countTemplate() {
        return "CAST(COALESCE({0}, 0) AS BIGINT)";
    }

    @Override
    public String sumTemplate() {
        return "CAST({0} AS {1})";
    }

    /** {@code AVG} rounds a tie towards zero and {@code CAST} away from it, so the quotient is shrunk by a trifle. */
    @Override
    public String averageTemplate() {
        return "CAST(CAST({0} AS NUMERIC(800, 400)) / CAST({1} AS BIGINT) * (1 - CAST(1E-390 AS NUMERIC(391, 390))) AS {2})";
    }

    @Override
    public DependentColumns dependentColumns() {
        return DependentColumns.AS_THEY_ARE;
    }

    @Override
    public String lockClause(String clause) {
        return clause.replaceFirst("FOR (NO KEY UPDATE|KEY SHARE|SHARE)", "FOR UPDATE");
    }

    @Override
    public int streamingFetchSize() {
        return 0;
    }

    /** H2 has no hash join: without an index, it reads one input once for each row of the other. */
    @Override
    public int temporaryTableFrom(Input.Use use) {
        return use == Input.Use.READ ? Integer.MAX_VALUE : 32;
    }

    /**
     * {@code CREATE INDEX} and {@code DROP TABLE} commit. A unique constraint does not, and is a plain index when one of
     * its columns is always NULL.
     */
    @Override
    public TemporaryTable temporaryTable(
            String name, List<String> columns, List<String> indexes, Input.Use use, boolean autoCommit) {
        List<String> parts = new ArrayList<>(columns);
        parts.add("atoll_null BOOLEAN INVISIBLE");
        indexes.forEach(index -> parts.add("UNIQUE NULLS DISTINCT (" + index + ", atoll_null)"));
        String create = "CREATE CACHED LOCAL TEMPORARY TABLE " + name + " (" + String.join(", ", parts) + ")"
                + (autoCommit ? "" : " ON COMMIT DROP") + " TRANSACTIONAL";
        return new TemporaryTable(
                List.of(create), List.of(), autoCommit ? List.of("DROP TABLE IF EXISTS " + name) : List.of());
    }

    @Override
    public boolean allowsTemporaryTablesInTransactions() {
        return true;
    }

    @Override
    public boolean locksByTable() {
        return false;
    }

    /** A union calls it {@code NUMERIC}. */
    @Override
    public boolean survivesUnion(ColumnType type) {
        return !type.sql().startsWith("DECIMAL");
    }
}
