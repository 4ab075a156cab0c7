package dev.atoll.error;

import java.sql.SQLTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An open transaction kept a change from a table. The change may be tried again. */
public final class TableBusyException extends SQLTimeoutException {
    private static final long serialVersionUID = 1;

    private final String site;
    private final String what;

    TableBusyException(String site, String what, Duration waited, @Nullable Throwable cause) {
        super(
                ("An open transaction at site %s held %s for %d ms; end it and try again, or raise"
                                + " atoll.lockTimeoutMillis")
                        .formatted(site, what, waited.toMillis()),
                "HYT00",
                cause);
        this.site = site;
        this.what = what;
    }

    /** The same, after several attempts that took this long together. */
    public TableBusyException after(Duration waited) {
        return new TableBusyException(site, what, waited, getCause());
    }
}
