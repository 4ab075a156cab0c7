package dev.atoll.site;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;

/** Has HikariCP close only connections that broke. By itself it also would after 0A000, and so end a transaction. */
record Eviction(Endpoint endpoint) implements SQLExceptionOverride {
    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException error) {
        return endpoint.isUnreachable(error)
                ? SQLExceptionOverride.Override.MUST_EVICT
                : SQLExceptionOverride.Override.DO_NOT_EVICT;
    }
}
