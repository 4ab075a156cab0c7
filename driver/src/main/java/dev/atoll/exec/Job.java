package dev.atoll.exec;

import dev.atoll.plan.Step;

/** One site's query in a step. */
record Job(Step step, SiteQuery query) {
    /** The step's own hash would walk all its SQL. */
    @Override
    public int hashCode() {
        return query.hashCode();
    }
}
