package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.Context;
import java.sql.SQLException;

/** One attempt to run a statement, against one version of the catalog. */
record Execution(Runner runner, Snapshot snapshot, Request request, Parameters parameters, Expect expect) {
    Session session() {
        return runner.session();
    }

    Dialect dialect() {
        return session().dialect();
    }

    Options options() {
        return runner.options();
    }

    Context context() {
        return session().context(snapshot, runner.cancellation(), runner.warnings(snapshot));
    }

    /** The same execution, of a text that stands in for the application's. */
    Execution of(String sql) {
        return new Execution(
                runner, snapshot, new Request(sql, request.keys(), request.isPrepared()), parameters, expect);
    }

    /** The same execution, of its text as the session's SQL mode reads it. */
    Execution respelled() throws SQLException {
        Request read = Respelling.of(request, session(), snapshot);
        return read.equals(request) ? this : new Execution(runner, snapshot, read, parameters, expect);
    }

    Execution with(Snapshot newer) {
        return new Execution(runner, newer, request, parameters, expect);
    }

    /** Fails if the application's call does not suit a statement that gives rows, or one that gives none. */
    void require(boolean givesRows) throws SQLException {
        if (expect == (givesRows ? Expect.COUNT : Expect.ROWS)) {
            throw givesRows ? JdbcErrors.notAnUpdate() : JdbcErrors.notAQuery();
        }
    }
}
