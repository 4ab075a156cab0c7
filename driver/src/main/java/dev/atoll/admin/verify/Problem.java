package dev.atoll.admin.verify;

import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;

/**
 * One row of the result of {@code VERIFY TABLE}.
 *
 * @param text says what is wrong, with how many rows, and gives an example
 */
record Problem(Fragment fragment, Copy copy, Kind kind, String text) {
    enum Kind {
        /** The copy is stale, or its site is down. */
        ABSENT,
        /** Its table, or a column, has gone. */
        UNREADABLE,
        /** It differs from the primary. */
        DIFFERENT,
        /** Placing and claiming all rows anew would end it. */
        MISPLACED,
        /** Only the user can say which rows are right. */
        INCONSISTENT
    }

    /** Whether it is the same trouble, perhaps under other names and with other numbers. */
    boolean isLike(Problem other) {
        return fragment.name().equals(other.fragment.name())
                && copy.site().equals(other.copy.site())
                && kind == other.kind;
    }

    static String rows(long count) {
        return count == 1 ? "1 row" : count + " rows";
    }
}
