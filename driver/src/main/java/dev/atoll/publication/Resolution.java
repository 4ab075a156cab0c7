package dev.atoll.publication;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ConflictResolver} has decided.
 *
 * @param values by column, what is to replace the values of the winner's row
 */
public record Resolution(boolean subscriberWins, Map<String, @Nullable Object> values) {
    public static final Resolution PUBLISHER_WINS = new Resolution(false, Map.of());
    public static final Resolution SUBSCRIBER_WINS = new Resolution(true, Map.of());

    /** Keeps the publisher's row with these values in it. Only for a conflict in which both sides have that row. */
    public static Resolution merged(Map<String, @Nullable Object> values) {
        return new Resolution(false, values);
    }
}
