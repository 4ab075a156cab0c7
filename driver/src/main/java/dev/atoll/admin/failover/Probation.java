package dev.atoll.admin.failover;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a site waiting that this instance reaches while others keep declaring it lost. Catching it up each time would
 * only make them fail over, and stop their writes, again and again.
 */
final class Probation {
    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(4);
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** A site that stays for this long after its wait starts afresh. */
    private static final long FORGIVEN_NANOS = TimeUnit.SECONDS.toNanos(30);

    private record Term(long outage, long since, long nanos) {}

    private final Map<String, Term> terms = new HashMap<>();

    /** Notes the site's latest failover. */
    synchronized void note(String site, long outage, boolean reachable, long now) {
        Term last = terms.get(site);
        if (last != null && last.outage() == outage) {
            // Once this instance has seen it down too, its return is news.
            terms.put(site, reachable ? last : new Term(outage, now - FORGIVEN_NANOS, 0));
            return;
        }
        long nanos = 0;
        if (last != null && reachable && now - last.since() < last.nanos() + FORGIVEN_NANOS) {
            nanos = Math.min(LONGEST_NANOS, Math.max(FIRST_NANOS, 2 * last.nanos()));
        }
        terms.put(site, new Term(outage, now, nanos));
    }

    synchronized boolean isOver(String site, long now) {
        Term term = terms.get(site);
        return term == null || now - term.since() >= term.nanos();
    }
}
