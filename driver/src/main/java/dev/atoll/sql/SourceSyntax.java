package dev.atoll.sql;

import dev.atoll.dialect.Dialect;
import dev.atoll.error.UnparsedException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table, subquery, table function or join in parentheses, as written in {@code FROM}.
 *
 * @param name empty for anything in parentheses
 * @param group what the parentheses hold: the query, the join, or the function's arguments
 */
record SourceSyntax(
        boolean lateral,
        TokenCursor name,
        @Nullable TokenCursor group,
        boolean ordinality,
        @Nullable Token alias,
        @Nullable TokenCursor columns)
        implements Block.Joined {
    private static final Set<String> DELTAS = Set.of("OLD", "NEW", "FINAL");
    private static final Set<String> HINTS = Set.of("USE", "FORCE", "IGNORE");
    private static final Set<String> INDEX = Set.of("INDEX", "KEY");

    static SourceSyntax read(TokenCursor in) throws UnparsedException {
        boolean lateral = !in.peek(1).is(".") && in.accept("LATERAL");
        skipOnly(in);
        int start = in.position();
        if (in.at("{", "OJ")) {
            TokenCursor name = in.since(start);
            TokenCursor join = in.group("{");
            join.next();
            return new SourceSyntax(false, name, join, false, null, null);
        }
        if (in.peek().isAny(DELTAS) && in.peek(1).is("TABLE") && in.peek(2).is("(")) {
            in.accept(in.peek().value(), "TABLE");
        } else if (!in.at("(")) {
            in.qualifiedName();
        }
        TokenCursor name = in.since(start);
        TokenCursor group = in.at("(") ? in.group() : null;
        boolean ordinality = in.accept("WITH", "ORDINALITY");
        Token alias = alias(in);
        TokenCursor columns = alias != null && in.at("(") ? in.group() : null;
        // An index hint changes no answer, and a fragment's indexes have other names.
        while (in.peek().isAny(HINTS) && in.peek(1).isAny(INDEX)) {
            in.until(Set.of("("));
            in.group();
        }
        return new SourceSyntax(lateral, name, group, ordinality, alias, columns);
    }

    /** A table's name alone, with its alias if one may follow. */
    static SourceSyntax table(TokenCursor in, boolean aliased) throws UnparsedException {
        skipOnly(in);
        int start = in.position();
        in.qualifiedName();
        TokenCursor name = in.since(start);
        return new SourceSyntax(false, name, null, false, aliased ? alias(in) : null, null);
    }

    private static void skipOnly(TokenCursor in) {
        if (in.dialect().lexicon().isReserved("ONLY")) {
            in.accept("ONLY");
        }
    }

    /** Whether the user left out the tables that inherit from this one. */
    boolean only() {
        return name.peek(-1).is("ONLY");
    }

    /** Reads an alias with or without {@code AS}, if there is one. */
    static @Nullable Token alias(TokenCursor in) throws UnparsedException {
        if (in.accept("AS")) {
            if (!in.peek().isName()) {
                throw in.expected("an alias");
            }
            return in.next();
        }
        return isBareName(in.peek(), in.dialect()) ? in.next() : null;
    }

    static boolean isBareName(Token token, Dialect dialect) {
        return token.type() == Token.Type.QUOTED_NAME
                || (token.type() == Token.Type.WORD && !dialect.lexicon().isReserved(token.value()));
    }
}
