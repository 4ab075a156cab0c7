package dev.atoll.tests.generated;

/**
 * An expression, or a column of a relation.
 *
 * @param stored whether it is a table's own column. Other text may be any one of several values that its collation
 *     holds equal, so only comparisons may look at it.
 */
record Term(String sql, Type type, boolean stored) {
    Term(String sql, Type type) {
        this(sql, type, false);
    }
}
