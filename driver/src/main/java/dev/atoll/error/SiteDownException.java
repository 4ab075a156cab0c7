package dev.atoll.error;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** No connection to a site could be had, so nothing was sent to it. Another copy may serve instead. */
public final class SiteDownException extends SQLTransientConnectionException {
    private static final long serialVersionUID = 1;

    private final String site;

    SiteDownException(String site, String message, @Nullable SQLException cause) {
        super(message, "08001", cause);
        this.site = site;
    }

    public String site() {
        return site;
    }
}
