package dev.atoll.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One stored copy of a fragment. Both names are SQL text for that site.
 *
 * @param table the stable name, which the site's own applications use
 * @param fencedName the name that all of Atoll's statements use. It carries the table's epoch and is retired by every
 *     change, so a statement planned from an outdated catalog fails at the site.
 * @param current false if the copy has missed writes, and so is neither read nor written
 */
public record Copy(String site, String table, String fencedName, boolean current) {
    private static final Pattern EPOCH = Pattern.compile("_e(\\d+)$");

    /** The number of the change that gave it its fenced name; 0 for a plain table's. */
    public long epoch() {
        Matcher number = EPOCH.matcher(fencedName);
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }
}
