package dev.atoll.planner.analysis;

import dev.atoll.sql.Contents;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Hands out names that differ, ignoring case, from each other and from those taken. */
public final class Names {
    /** Leaves room for a number within every DBMS's limit on identifiers, even at four bytes a character. */
    private static final int MAX_STEM = 14;

    private final Set<String> taken = new HashSet<>();

    public Names() {}

    public Names(Collection<String> taken) {
        taken.forEach(name -> this.taken.add(name.toLowerCase(Locale.ROOT)));
    }

    /** For new sources of a query. */
    public static Names ofSources(Query query) {
        return new Names(
                Contents.of(query).sources().stream().map(From.Source::alias).toList());
    }

    /** The wanted name if it is free, or else one that begins like it. */
    public String fresh(String wanted) {
        String name = wanted;
        int length = Math.min(MAX_STEM, wanted.codePointCount(0, wanted.length()));
        for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
            name = wanted.substring(0, wanted.offsetByCodePoints(0, length)) + "_" + n;
        }
        return name;
    }
}
