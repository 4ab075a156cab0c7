package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Statements;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement about tables, and not about their rows. It runs at {@code home}, rewritten so that each shell stands for
 * its global table and Atoll's other objects are not there.
 */
final class SystemQuery implements Path {
    private static final Set<String> DESCRIBING = Set.of("SHOW", "DESCRIBE", "DESC");
    private static final Set<String> BEFORE_TABLE = Set.of("FROM", "IN", "TABLE", "VIEW", "DESCRIBE", "DESC");

    private final Traits traits;

    private SystemQuery(Traits traits) {
        this.traits = traits;
    }

    /** Null if the statement is of another kind. */
    static @Nullable Path of(Execution execution, String text, Traits traits) {
        boolean describes = DESCRIBING.contains(traits.summary().verb())
                || (traits.summary().kind() == Statements.Kind.QUERY
                        && SystemTables.areNamedIn(text, execution.dialect()));
        return describes ? new SystemQuery(traits) : null;
    }

    @Override
    public Outcome run(Execution given) throws SQLException {
        Session session = given.session();
        // No site fences these statements, so they need the newest catalog.
        Execution execution = given.with(session.transactions().refresh());
        String text = execution.request().sql();
        session.home().pin();
        Optional<String> listing = DESCRIBING.contains(traits.summary().verb())
                ? session.home().inspect(home -> session.dialect().sessions().listingAsQuery(text, home))
                : Optional.of(text);
        if (listing.isEmpty()) {
            return show(execution);
        }
        String rewritten = new SystemTables(execution).rewrite(listing.get());
        return new PassThrough(traits).run(execution.of(rewritten));
    }

    /** {@code SHOW COLUMNS FROM t} and its like, on the shell. */
    private Outcome show(Execution execution) throws SQLException {
        String text =
                new SystemTables(execution).withStatusFilter(execution.request().sql());
        Dialect dialect = execution.dialect();
        String rewritten = text;
        for (TokenCursor in = TokenCursor.of(text, dialect); !in.atEnd(); ) {
            if (in.next().isAny(BEFORE_TABLE) && in.peek().isName()) {
                List<String> name = in.qualifiedName();
                Token last = in.peek(-1);
                String schema = in.acceptAny(Set.of("FROM", "IN"))
                        ? in.name()
                        : name.size() > 1 ? name.get(name.size() - 2) : null;
                String shell = execution.session().shellName(schema, last.name(dialect));
                if (!shell.equals(last.name(dialect))) {
                    rewritten = text.substring(0, last.start()) + dialect.quote(shell) + text.substring(last.end());
                }
                break;
            }
        }
        Outcome outcome = new PassThrough(traits).run(execution.of(rewritten));
        if (!(outcome.rows() instanceof Answer.AtSite answer)
                || (rewritten.equals(text) && !text.toUpperCase(Locale.ROOT).contains("TABLE"))) {
            return outcome;
        }
        Description description = new Description(execution.snapshot().names());
        description.add(answer.rows());
        description.sort(List.of("Name"));
        return Outcomes.listed(description.rows());
    }
}
