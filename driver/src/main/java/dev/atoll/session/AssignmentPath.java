package dev.atoll.session;

import dev.atoll.exec.write.KeyRequest;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code SET @name = value}, where the value reads distributed tables. It runs as the query that assigns the same. */
final class AssignmentPath implements Path {
    private final String query;

    private AssignmentPath(String query) {
        this.query = query;
    }

    /** Null unless a subquery of the statement may name a distributed table. */
    static @Nullable Path of(Execution execution, String text, Traits traits) throws SQLException {
        TokenCursor in = TokenCursor.of(text, execution.dialect());
        if (!execution.snapshot().mayNameGlobal(traits.summary())
                || in.remaining().stream().noneMatch(token -> token.is("FROM"))
                || !in.accept("SET")) {
            return null;
        }
        Token variable = in.next();
        in.acceptAny(Set.of("=", ":=", "TO"));
        String value = in.until(Set.of(",", ";")).text();
        if (variable.type() != Token.Type.VARIABLE || variable.text().startsWith("@@") || in.at(",")) {
            return null;
        }
        return new AssignmentPath("SELECT " + variable.text() + " := (" + value + ")");
    }

    @Override
    public Outcome run(Execution execution) throws SQLException {
        execution.require(false);
        Request request =
                new Request(query, KeyRequest.NONE, execution.request().isPrepared());
        Options options = Options.DEFAULT.withTimeout(execution.options().timeoutSeconds());
        try (Runner runner = new Runner(execution.session(), options);
                Outcome outcome = runner.execute(request, execution.parameters(), Expect.ROWS)) {
            if (outcome.rows() instanceof Answer.Streamed streamed) {
                // An error, such as that of a subquery with several rows, may come only with the row.
                streamed.cursor().next();
            }
        }
        return Outcomes.ZERO;
    }
}
