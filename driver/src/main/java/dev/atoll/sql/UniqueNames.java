package dev.atoll.sql;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Hands out names that differ in more than case, and that every DBMS accepts as an alias. */
final class UniqueNames {
    /** PostgreSQL's limit is the lowest. */
    private static final int MAX_BYTES = 63;

    private static final int MAX_STEM = 16;

    /** For each name taken, in lower case, the last number tried after it. */
    private final Map<String, Integer> taken = new HashMap<>();

    /** The wanted name if that is free and usable, or else one like it. */
    String take(String wanted, String fallback) {
        String name = isUsable(wanted) ? wanted : fallback;
        String key = name.toLowerCase(Locale.ROOT);
        Integer number = taken.putIfAbsent(key, 1);
        if (number == null) {
            return name;
        }
        String stem = isUsable(name + "_000000") ? name : name.substring(0, MAX_STEM);
        do {
            name = stem + "_" + ++number;
        } while (taken.putIfAbsent(name.toLowerCase(Locale.ROOT), 1) != null);
        taken.put(key, number);
        return name;
    }

    private static boolean isUsable(String name) {
        return !name.isEmpty()
                && name.equals(name.strip())
                && name.chars().noneMatch(c -> c < ' ' || Character.isSurrogate((char) c))
                && name.getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES;
    }
}
