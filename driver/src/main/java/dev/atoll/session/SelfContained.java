package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/** Tells the statements that any site of the dialect answers as {@code home} would: they concern only the session. */
final class SelfContained {
    /** Each reaches beyond the session: into tables or sequences, to the database's name, or to the whole server. */
    private static final Set<String> BEYOND = Set.of(
            "TABLE",
            "INTO",
            "NEXTVAL",
            "CURRVAL",
            "VALUE",
            "CURRENT_CATALOG",
            "GLOBAL",
            "PERSIST",
            "PERSIST_ONLY",
            "PASSWORD",
            "ROLE");

    private static final Set<String> ABOUT_THE_SESSION = Set.of(
            "LAST_INSERT_ID",
            "LASTVAL",
            "VERSION",
            "H2VERSION",
            "NOW",
            "CURRENT_SETTING",
            "SET_CONFIG",
            "CURRENT_SCHEMA",
            "CAST",
            "SELECT",
            "IN");

    private SelfContained() {}

    static boolean is(String text, Dialect dialect) {
        try {
            TokenCursor in = TokenCursor.of(text, dialect);
            if (!in.accept("SELECT")
                    && !(in.accept("SET")
                            && dialect.sessions().setsOnlySession(in.peek().text()))) {
                return false;
            }
            for (; !in.atEnd(); in.next()) {
                Token token = in.peek();
                if ((token.is("FROM") && !in.peek(1).is("DUAL"))
                        || BEYOND.stream().anyMatch(token::is)
                        || token.text().matches("(?i)@@(GLOBAL|PERSIST).*")
                        || (token.isName() && in.peek(1).is("(") && !isHarmlessCall(in.copy(), dialect))) {
                    return false;
                }
            }
            return true;
        } catch (SQLException unbalanced) {
            return false;
        }
    }

    private static boolean isHarmlessCall(TokenCursor in, Dialect dialect) throws SQLException {
        String name = in.next().text().toUpperCase(Locale.ROOT);
        TokenCursor arguments = in.group();
        int count = arguments.atEnd()
                ? 0
                : arguments.list(each -> each.until(Set.of(","))).size();
        return ABOUT_THE_SESSION.contains(name) || dialect.lexicon().isDeterministic(name, count);
    }
}
