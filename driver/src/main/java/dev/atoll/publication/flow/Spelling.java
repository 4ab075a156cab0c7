package dev.atoll.publication.flow;

import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Lexicon;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Carries names from one DBMS to another, so that one that needs no quotes at the first needs none at the second. */
public final class Spelling {
    private Spelling() {}

    public static String carry(String name, Dbms from, Dbms to) {
        boolean unquoted = Dialect.of(from).fold(name).equals(name);
        Dialect there = Dialect.of(to);
        return from == to || !unquoted ? name : there.lexicon().truncate(there.fold(name.toLowerCase(Locale.ROOT)));
    }

    public static TableName carry(TableName name, Dbms from, Dbms to) {
        return new TableName(carry(name.schema(), from, to), carry(name.name(), from, to));
    }

    /** As Atoll shows it, whichever DBMS it comes from: in lower case unless it needs quotes. */
    public static String shown(String name, Dbms from) {
        return Dialect.of(from).fold(name).equals(name) ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** The one among the names of another DBMS that a user means by this name of the dialect. */
    public static Optional<String> find(String written, Dbms dialect, Dbms there, List<String> names) {
        Optional<String> exact = Stream.of(carry(written, dialect, there), written)
                .filter(names::contains)
                .findFirst();
        boolean caseless = Stream.of(dialect, there)
                .anyMatch(dbms -> Dialect.of(dbms).lexicon().has(Lexicon.Trait.CASELESS_COLUMNS));
        return exact.or(() -> names.stream()
                .filter(name -> caseless && name.equalsIgnoreCase(written))
                .findFirst());
    }
}
