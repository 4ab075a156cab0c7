package dev.atoll.session;

import dev.atoll.error.Errors;
import dev.atoll.exec.Cursor;
import dev.atoll.exec.PeekedCursor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cursor that can always tell whether it is on its last row. Where a site's driver cannot look ahead, the remaining
 * rows are held in memory, as that driver would have held them all by itself.
 */
final class LookaheadCursor implements Cursor {
    private final Execution execution;
    private final Cursor streamed;
    private final Outcomes.@Nullable Types types;
    private Outcome held = Outcome.NONE;
    private @Nullable ResultSet rest;

    LookaheadCursor(Execution execution, Cursor streamed, Outcomes.@Nullable Types types) {
        this.execution = execution;
        this.streamed = streamed;
        this.types = types;
    }

    @Override
    public List<String> labels() {
        return streamed.labels();
    }

    @Override
    public boolean next() throws SQLException {
        return rest == null ? streamed.next() : rest.next();
    }

    @Override
    public ResultSet current() {
        return rest == null ? streamed.current() : rest;
    }

    @Override
    public boolean looksAhead() {
        return true;
    }

    @Override
    public boolean isLast() throws SQLException {
        if (rest == null && !streamed.looksAhead()) {
            if (execution.options().fetchSize() < 0) {
                throw Errors.unsupported("isLast on a result that was asked to stream", "leave the fetch size at 0");
            }
            held = Outcomes.throughSite(execution, Outcomes.collect(execution, new PeekedCursor(streamed), types, 0));
            rest = ((Answer.AtSite) Objects.requireNonNull(held.rows())).rows();
            rest.next();
        }
        return rest == null ? streamed.isLast() : rest.isLast();
    }

    @Override
    public void close() throws SQLException {
        try (streamed) {
            held.close();
        }
    }
}
