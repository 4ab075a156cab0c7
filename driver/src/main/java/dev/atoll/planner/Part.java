package dev.atoll.planner;

import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import org.jspecify.annotations.Nullable;

/**
 * Something that a query's sites lack, and that one step can supply.
 *
 * @param query an uncorrelated subquery as it stands in the query; or for a join, its sources and their filters
 * @param join null for a subquery
 */
record Part(Query query, @Nullable Join join) {
    /** Scans of one region that can be joined where the largest of them, the seed, lives. */
    record Join(From.Scan seed, Spread spread) {}
}
