package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.error.Errors;
import dev.atoll.exec.write.WriteSession;
import dev.atoll.exec.write.keys.GeneratedKey;
import dev.atoll.sql.Token;
import dev.atoll.sql.TokenCursor;
import dev.atoll.transaction.Access;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps {@code home}'s functions about earlier statements truthful, when those statements did not run there. */
final class History {
    private final Dialect dialect;
    private @Nullable GeneratedKey lastKey;

    /** Whether {@code home} may have generated a key since. */
    private boolean overtaken;

    private boolean lastWasDistributed;

    History(Dialect dialect) {
        this.dialect = dialect;
    }

    void afterWrite(WriteSession writes) {
        GeneratedKey generated = writes.takeGenerated();
        if (generated != null) {
            lastKey = generated;
            overtaken = false;
        }
    }

    void beforeDistributed(Traits traits) throws SQLException {
        if (traits.readsLastKey() || traits.readsLastCount()) {
            throw Errors.unsupported(
                    "functions about earlier statements, such as LAST_INSERT_ID, in a statement on distributed tables",
                    "read the value first and pass it as a parameter");
        }
        lastWasDistributed = true;
    }

    void beforePassThrough(Traits traits, Connection home) throws SQLException {
        if (traits.readsLastCount() && lastWasDistributed) {
            throw Errors.unsupported(
                    "ROW_COUNT and FOUND_ROWS after a statement on distributed tables", "use JDBC's update count");
        }
        lastWasDistributed = false;
        overtaken |= traits.access() == Access.WRITE || traits.summary().names().contains("nextval");
        if (lastKey == null) {
            return;
        }
        Optional<String> assignment = dialect.sessions().setLastKey(lastKey.first());
        if (assignment.isPresent()) {
            try (Statement statement = home.createStatement()) {
                statement.execute(assignment.get());
            }
            lastKey = null;
        }
    }

    /** Where a connection's last key cannot be set, the calls that ask for it are replaced. */
    Execution withLastKey(Execution execution) throws SQLException {
        GeneratedKey key = lastKey;
        String text = execution.request().sql();
        StringBuilder rewritten = new StringBuilder();
        int copied = 0;
        for (TokenCursor in = TokenCursor.of(text, dialect); key != null && !in.atEnd(); ) {
            Token start = in.peek();
            in.accept("PG_CATALOG", ".");
            Token name = in.next();
            if ((name.is("LASTVAL") || name.is("CURRVAL")) && in.at("(")) {
                if (name.is("LASTVAL") && overtaken) {
                    throw Errors.unsupported(
                            "lastval after writes to both distributed and plain tables", "use currval or RETURNING");
                }
                Optional<String> call = dialect.sessions()
                        .lastKeyCall(in.group().text(), key.table().shell(), key.column().name(), key.last());
                if (call.isPresent()) {
                    rewritten.append(text, copied, start.start()).append(call.get());
                    copied = in.peek(-1).end();
                }
            }
        }
        return copied == 0 ? execution : execution.of(rewritten + text.substring(copied));
    }
}
