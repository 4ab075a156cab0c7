package dev.atoll.dialect;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a site's own applications may do to one copy. Names and SQL are the site's.
 *
 * @param fixed the columns that an update must leave as they are
 * @param predicate what must be true of every row; empty if there is nothing, or the table checks it already
 */
public record Guard(boolean inserts, boolean updates, boolean deletes, List<String> fixed, String predicate) {
    public static final Guard OPEN = new Guard(true, true, true, List.of(), "");
    public static final Guard READ_ONLY = new Guard(false, false, false, List.of(), "");

    /** What a refused application is told. It has no quotes, so that it can stand in any literal. */
    public static final String REFUSAL =
            "This write could break the layout, keys or copies of a distributed table; make it through Atoll";

    /** The kinds of statement that are refused whatever their rows. */
    public List<String> refused() {
        return Stream.of(inserts ? "" : "INSERT", updates ? "" : "UPDATE", deletes ? "" : "DELETE")
                .filter(verb -> !verb.isEmpty())
                .toList();
    }
}
