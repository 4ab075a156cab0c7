package dev.atoll.exec;

import dev.atoll.catalog.Site;
import dev.atoll.plan.Arguments;
import dev.atoll.planner.Environment;
import dev.atoll.planner.QueryPlanner;
import dev.atoll.planner.Tuning;
import dev.atoll.site.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers for the planner, which does no I/O, what it must know of the running system. */
final class Environments {
    private static final Duration HALF_A_MILLISECOND = Duration.ofNanos(500_000);

    private Environments() {}

    static Environment of(Context context, Arguments arguments, Tuning tuning) {
        return new Environment(
                context.catalog(),
                context.statistics().estimates(context.catalog()),
                arguments,
                down(context),
                latencies(context),
                context.settings().get(Setting.LOCAL_SITE),
                tuning);
    }

    /** In whole powers of two, so that noise neither changes plans nor fills their cache. Near sites are left out. */
    static Map<String, Double> latencies(Context context) {
        Map<String, Double> latencies = new HashMap<>();
        context.catalog().sites().forEach((name, site) -> {
            long millis = context.pools().latency(site).plus(HALF_A_MILLISECOND).toMillis();
            if (millis > 0) {
                latencies.put(name, (double) Long.highestOneBit(millis));
            }
        });
        return latencies;
    }

    static Set<String> down(Context context) {
        return context.catalog().sites().values().stream()
                .filter(site -> !context.pools().isUp(site) || context.catalog().isBeingLost(site.name()))
                .map(Site::name)
                .collect(Collectors.toSet());
    }

    static QueryPlanner.Pruner pruner(Context context) {
        return (scan, condition, locking) -> context.placement().prune(scan.table(), condition);
    }
}
