package dev.atoll.session;

import dev.atoll.dialect.Dialect;
import dev.atoll.exec.write.KeyRequest;
import org.jspecify.annotations.Nullable;

/** A statement as the application gave it. */
public final class Request {
    private final String sql;
    private final KeyRequest keys;
    private final boolean prepared;

    /** The path that it took last, and what that was chosen for. */
    private @Nullable Path path;

    private @Nullable Snapshot snapshot;
    private String searchPath = "";
    private final boolean hasQuotesOrPipes;
    private @Nullable Respelling respelling;

    Request(String sql, KeyRequest keys, boolean prepared) {
        this.sql = sql;
        this.keys = keys;
        this.prepared = prepared;
        hasQuotesOrPipes = sql.indexOf('"') >= 0 || sql.contains("||");
    }

    boolean hasQuotesOrPipes() {
        return hasQuotesOrPipes;
    }

    Respelling respelling(Dialect dialect) {
        if (respelling == null) {
            respelling = new Respelling(this, dialect);
        }
        return respelling;
    }

    public String sql() {
        return sql;
    }

    KeyRequest keys() {
        return keys;
    }

    boolean isPrepared() {
        return prepared;
    }

    @Nullable
    Path recall(Snapshot current, String currentSearchPath) {
        return current.equals(snapshot) && currentSearchPath.equals(searchPath) ? path : null;
    }

    void remember(@Nullable Path taken, Snapshot current, String currentSearchPath) {
        path = taken;
        snapshot = current;
        searchPath = currentSearchPath;
    }
}
