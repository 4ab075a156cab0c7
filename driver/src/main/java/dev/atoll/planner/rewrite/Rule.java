package dev.atoll.planner.rewrite;

/** What the planner may do beyond the plain plan. No answer may depend on any of these. */
public enum Rule {
    INLINE_CTES,
    DROP_UNUSED_COLUMNS,
    MERGE_DERIVED_TABLES,
    SIMPLIFY_OUTER_JOINS,
    FACTOR_DISJUNCTIONS,
    INFER_PREDICATES,
    LIMIT_UNION_BRANCHES,
    KEEP_EXTREMES,
    RUN_AT_FRAGMENTS,
    JOIN_IN_PLACE,
    RUN_SUBQUERIES_FIRST,
    REDUCE_BY_SEMIJOIN,
    AGGREGATE_EARLY,
    ROUTE_SHIPPED_ROWS,
    MERGE_SORTED,
    SKIP_AT_SITES,
    REPARTITION,
    REPLAN
}
