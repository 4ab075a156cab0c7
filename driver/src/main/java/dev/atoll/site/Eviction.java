package dev.atoll.site;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Has HikariCP close only connections that broke. By itself it also would after 0A000, and so end a transaction. */
final class Eviction implements SQLExceptionOverride {
    private final Endpoint endpoint;
    private final Set<SQLException> breaks =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    Eviction(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Whether one of this pool's connections broke with this very error. */
    boolean saw(SQLException error) {
        return breaks.contains(error);
    }

    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException error) {
        if (!endpoint.isUnreachable(error)) {
            return SQLExceptionOverride.Override.DO_NOT_EVICT;
        }
        breaks.add(error);
        return SQLExceptionOverride.Override.MUST_EVICT;
    }
}
