package dev.atoll.catalog;

import java.util.Locale;

/** A database product that can be a site, and whose SQL can be the dialect. */
public enum Dbms {
    H2,
    MYSQL,
    POSTGRESQL;

    /** The name that users see, which is also the product's JDBC subprotocol. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
