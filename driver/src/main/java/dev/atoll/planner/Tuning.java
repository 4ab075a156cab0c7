package dev.atoll.planner;

import dev.atoll.planner.rewrite.Rule;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which rules the planner uses, and whether it believes its costs. Tests set the system property {@code
 * atoll.planner.disturb} to a seed, to show that no answer depends on either.
 */
public record Tuning(Set<Rule> rules, long seed) {
    private static final Tuning NORMAL = new Tuning(Set.of(Rule.values()), 0);

    public static Tuning current() {
        Long seed = Long.getLong("atoll.planner.disturb");
        if (seed == null || seed == 0) {
            return NORMAL;
        }
        SplittableRandom random = new SplittableRandom(seed);
        return new Tuning(
                Stream.of(Rule.values()).filter(rule -> random.nextInt(6) > 0).collect(Collectors.toUnmodifiableSet()),
                seed);
    }

    boolean isDisturbed() {
        return seed != 0;
    }

    /** The cost as the planner should see it. */
    double disturb(double cost) {
        return seed == 0 ? cost : cost * Math.exp(new SplittableRandom(seed ^ Double.hashCode(cost)).nextDouble(-9, 9));
    }
}
