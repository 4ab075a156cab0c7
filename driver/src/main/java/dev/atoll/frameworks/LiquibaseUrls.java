package dev.atoll.frameworks;

import dev.atoll.jdbc.AtollDriver;
import dev.atoll.site.AtollUrl;
import liquibase.database.DatabaseConnection;
import liquibase.database.core.UnsupportedDatabase;
import org.jspecify.annotations.Nullable;

/** Names the driver to Liquibase. It claims no connection, so Liquibase goes on with its own support for the dialect. */
public final class LiquibaseUrls extends UnsupportedDatabase {
    @Override
    public @Nullable String getDefaultDriver(String url) {
        return AtollUrl.accepts(url) ? AtollDriver.class.getName() : null;
    }

    @Override
    public String getShortName() {
        return "atoll";
    }

    @Override
    public boolean isCorrectDatabaseImplementation(DatabaseConnection connection) {
        return false;
    }
}
