package dev.atoll.tests.sql;

import dev.atoll.dialect.Dialect;
import dev.atoll.plan.Sql;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Parsed;
import dev.atoll.sql.Parser;
import dev.atoll.sql.Query;
import dev.atoll.sql.Rewriter;
import dev.atoll.sql.Schema;
import dev.atoll.sql.Shape;
import dev.atoll.sql.SqlPrinter;
import dev.atoll.sql.Statements;
import dev.atoll.sql.Template;
import dev.atoll.sql.Trees;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs statements as written on one connection, and as Atoll rewrites them on another, whose tables may have other names. */
record RoundTrip(Connection original, Connection renamed, Dialect dialect, Schema schema) {
    private static final int ARGUMENT = 2;

    /** What the DBMS makes of the statement itself. */
    Outcome expected(String sql) {
        return run(original, sql);
    }

    /** How the printed tree differs from the query, also without the parentheses that the user wrote. */
    List<String> printingFaults(String sql, Outcome expected) throws SQLException {
        List<String> faults = new ArrayList<>();
        Parsed parsed = Parser.parse(sql, dialect, schema);
        // A query with writes inside has become several statements, so only its template is one text.
        if (parsed.nested().isEmpty() && parsed.statement() instanceof Query query) {
            SqlPrinter printer = new SqlPrinter(
                    dialect, source -> Sql.of(((From.Scan) source).table().shell()));
            for (String text : new LinkedHashSet<>(List.of(
                    printer.print(query).text(),
                    printer.print(withoutParentheses(query)).text()))) {
                compare(text, unlabelled(run(renamed, text)), unlabelled(expected), sql)
                        .ifPresent(faults::add);
            }
        }
        return faults;
    }

    /** How a template, found by tokens or by parsing the statement's shape, differs from the statement. */
    List<String> templateFaults(String sql, Outcome expected, boolean parse) throws SQLException {
        Set<String> texts = new LinkedHashSet<>();
        if (parse) {
            Shape shape = Shape.of(sql, dialect);
            Template template = Parser.parse(shape.text(), dialect, schema).template();
            texts.add(template.fill(scan -> scan.table().shell()).text(shape));
            texts.add(template.overShells().text(shape));
        } else {
            texts.add(Template.of(sql, dialect, schema)
                    .fill(scan -> scan.table().shell())
                    .text());
        }
        return texts.stream()
                .flatMap(text -> compare(text, run(renamed, text), expected, sql).stream())
                .toList();
    }

    private static Optional<String> compare(String text, Outcome actual, Outcome expected, String sql) {
        return actual.differenceFrom(expected, Differential.isOrdered(sql))
                .map(difference -> text + "\n  " + difference);
    }

    private static Query withoutParentheses(Query query) {
        return new Rewriter() {
            @Override
            public Expr expr(Expr expr) {
                return super.expr(Trees.unwrap(expr));
            }
        }.query(query);
    }

    private static Outcome unlabelled(Outcome outcome) {
        List<String> types = outcome.columns().stream()
                .map(column -> column.substring(column.lastIndexOf(':')))
                .toList();
        return new Outcome(types, outcome.rows(), outcome.updateCount(), outcome.error());
    }

    /** Changes nothing: both connections are in a transaction, which is rolled back. */
    private Outcome run(Connection connection, String sql) {
        Object[] arguments = Collections.nCopies(
                        Statements.classify(sql, dialect).parameters(), ARGUMENT)
                .toArray();
        Outcome outcome = Outcome.of(connection, sql, arguments);
        try {
            connection.rollback();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return outcome;
    }
}
