package dev.atoll.exec;

import dev.atoll.catalog.Site;
import dev.atoll.plan.Arguments;
import dev.atoll.planner.Environment;
import dev.atoll.planner.QueryPlanner;
import dev.atoll.planner.Tuning;
import dev.atoll.site.Setting;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers for the planner, which does no I/O, what it must know of the running system. */
final class Environments {
    private Environments() {}

    static Environment of(Context context, Arguments arguments, Tuning tuning) {
        Map<String, Double> latencies = new HashMap<>();
        context.catalog()
                .sites()
                .forEach((name, site) ->
                        latencies.put(name, context.pools().latency(site).toNanos() / 1e6));
        return new Environment(
                context.catalog(),
                context.statistics().estimates(context.catalog()),
                arguments,
                down(context),
                latencies,
                context.settings().get(Setting.LOCAL_SITE),
                tuning);
    }

    static Set<String> down(Context context) {
        return context.catalog().sites().values().stream()
                .filter(site -> !context.pools().isUp(site))
                .map(Site::name)
                .collect(Collectors.toSet());
    }

    static QueryPlanner.Pruner pruner(Context context) {
        return (scan, condition, locking) -> context.placement().prune(scan.table(), condition);
    }
}
