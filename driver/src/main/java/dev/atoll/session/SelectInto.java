package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Statements;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's {@code SELECT ... INTO}, which is another spelling of {@code CREATE TABLE ... AS}. */
record SelectInto(String creation) implements Path {
    private static final Set<String> PERSISTENCE = Set.of("GLOBAL", "LOCAL", "TEMP", "TEMPORARY", "UNLOGGED");

    /** Null for any other statement, and for one with parameters, which DDL does not take. */
    static @Nullable SelectInto of(String text, Statements.Summary summary, Dialect dialect) {
        if (!dialect.schema().selectsIntoTables() || !summary.verb().equals("SELECT") || summary.parameters() > 0) {
            return null;
        }
        TokenCursor in = TokenCursor.of(text, dialect);
        while (!in.atEnd()
                && (!in.at("INTO") || in.peek(-1).is("AS") || in.peek(-1).is("."))) {
            in.skip();
        }
        if (in.atEnd()) {
            return null;
        }
        String before = text.substring(0, in.next().start());
        StringBuilder creation = new StringBuilder("CREATE ");
        // These words are not reserved, so each may also be the table's name.
        while (in.peek().isAny(PERSISTENCE)
                && in.peek(1).isName()
                && !in.peek(1).is("FROM")) {
            creation.append(in.next().text()).append(' ');
        }
        in.accept("TABLE");
        Token first = in.peek();
        try {
            in.qualifiedName();
        } catch (UnparsedException e) {
            return null;
        }
        int end = in.peek(-1).end();
        return new SelectInto(
                creation + "TABLE " + text.substring(first.start(), end) + " AS " + before + " " + text.substring(end));
    }

    @Override
    public Outcome run(Execution execution) throws SQLException {
        return Paths.run(execution.of(creation));
    }

    @Override
    public @Nullable String describable(Execution execution) {
        return null;
    }
}
