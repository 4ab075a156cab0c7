package dev.atoll.session;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.UnparsedException;
import dev.atoll.exec.Cursor;
import dev.atoll.exec.Result;
import dev.atoll.exec.UnparsedQuery;
import dev.atoll.exec.write.KeyRequest;
import dev.atoll.exec.write.PreparedWrite;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import dev.atoll.sql.Lexer;
import dev.atoll.sql.Parsed;
import dev.atoll.sql.Parser;
import dev.atoll.sql.Statements;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import dev.atoll.sql.Write;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query over the rows that one write affects: H2's {@code FINAL TABLE (...)}, or PostgreSQL's {@code WITH t AS (...
 * RETURNING ...)}. The write runs first, and the query then gets its rows as an inline relation. The query may name no
 * other distributed table, since it would have to see that as it was before the write.
 */
final class WriteInQuery implements Path {
    private static final Set<String> VERBS = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

    /** The write's text, the query's on either side of it, and how many parameters come before it. */
    private record Parts(String before, String write, String after, int firstParameter) {}

    private final Parts parts;
    private final Parsed parsed;
    private final Traits traits;
    private final PreparedWrite write;
    private final Table target;
    private final KeyRequest columns;

    private WriteInQuery(Parts parts, Parsed parsed, Traits traits, Catalog catalog) {
        this.parts = parts;
        this.parsed = parsed;
        this.traits = traits;
        write = new PreparedWrite(parsed, catalog);
        Write statement = (Write) parsed.statement();
        target = statement.targets().get(0).table();
        columns = statement.returning().isEmpty()
                ? KeyRequest.named(target.columns().stream()
                        .filter(Column::visible)
                        .map(Column::name)
                        .toArray(String[]::new))
                : KeyRequest.NONE;
    }

    /** Null unless the text is such a query. */
    static @Nullable Path of(Execution execution, String text, Traits traits) throws SQLException {
        Dialect dialect = execution.dialect();
        int parameters = 0;
        for (TokenCursor in = TokenCursor.of(text, dialect); !in.atEnd(); ) {
            Token start = in.peek();
            boolean delta = in.peek(1).is("TABLE") && start.is(in.peek(3).is("DELETE") ? "OLD" : "FINAL");
            if (in.peek(delta ? 2 : 1).is("(") && in.peek(delta ? 3 : 2).isAny(VERBS) && (delta || start.is("AS"))) {
                in.accept(start.value());
                in.accept("TABLE");
                try {
                    String write = in.group().text();
                    String before = text.substring(0, delta ? start.start() : start.end());
                    Parts parts =
                            new Parts(before, write, text.substring(in.peek(-1).end()), parameters);
                    Parsed parsed =
                            Parser.parse(write, dialect, execution.session().schema(execution));
                    Statements.Summary rest = Statements.classify(before + " (SELECT 1) " + parts.after(), dialect);
                    boolean fits = rest.kind() == Statements.Kind.QUERY
                            && !execution.snapshot().mayNameGlobal(rest)
                            && !traits.readsLastKey()
                            && parsed.tables().stream().allMatch(table -> table.state() != Table.State.PLAIN)
                            && ((Write) parsed.statement()).returning().isEmpty() == delta;
                    return fits
                            ? new WriteInQuery(
                                    parts, parsed, traits, execution.snapshot().catalog())
                            : null;
                } catch (UnparsedException other) {
                    return null;
                }
            }
            parameters += in.next().type() == Token.Type.PARAMETER ? 1 : 0;
        }
        return null;
    }

    @Override
    public Outcome run(Execution execution) throws SQLException {
        Session session = execution.session();
        execution.require(true);
        execution.parameters().require(traits.summary().parameters());
        if (target.state() == Table.State.FROZEN) {
            throw new Fence.Frozen(target.name());
        }
        session.beforeDistributed(this, traits);
        Rows answer = session.coordinator().atomically(() -> {
            Result result = write.execute(
                    execution.context(),
                    session.writes(),
                    new Inner(execution.parameters(), parts.firstParameter(), parsed.parameters()),
                    columns);
            Rows affected = result instanceof Result.Streamed returned
                    ? Outcomes.collect(execution, returned.cursor(), null, 0)
                    : Objects.requireNonNull(((Result.Count) result).keys());
            Sql.Builder query = new Sql.Builder();
            addText(query, parts.before(), 0, execution.dialect());
            query.add(" (SELECT * FROM ")
                    .add(execution.dialect().values().relation(affected))
                    .add(" r) ");
            addText(query, parts.after(), parts.firstParameter() + parsed.parameters(), execution.dialect());
            Cursor rows = UnparsedQuery.open(
                    execution.context(), List.of(), relations -> query.build(), execution.parameters());
            return Outcomes.collect(execution, rows, null, execution.options().maxRows());
        });
        session.history().afterWrite(session.writes());
        return Outcomes.throughSite(execution, answer);
    }

    private static void addText(Sql.Builder sql, String text, int firstParameter, Dialect dialect) {
        int copied = 0;
        int parameter = firstParameter;
        for (Token token : Lexer.tokenize(text, dialect)) {
            if (token.type() == Token.Type.PARAMETER) {
                sql.add(text.substring(copied, token.start())).add(new Sql.Argument(parameter++));
                copied = token.end();
            }
        }
        sql.add(text.substring(copied));
    }

    @Override
    public String describable(Execution execution) {
        String keyword =
                columns.wanted() ? (parsed.statement() instanceof Write.Delete ? "OLD" : "FINAL") + " TABLE" : "";
        return parts.before() + keyword + " (" + parsed.template().overShells().text() + ") " + parts.after();
    }

    /** The arguments of the write alone. */
    private record Inner(Arguments all, int first, int size) implements Arguments {
        @Override
        public @Nullable Object value(int index) {
            return all.value(first + index);
        }

        @Override
        public void bind(int index, PreparedStatement target, int position) throws SQLException {
            all.bind(first + index, target, position);
        }
    }
}
