package dev.atoll.frameworks;

import dev.atoll.jdbc.AtollDriver;
import dev.atoll.site.AtollUrl;
import java.sql.Connection;
import java.sql.Types;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/** Names the driver to Flyway. It claims no connection, so Flyway goes on with its own support for the dialect. */
public final class FlywayUrls extends BaseDatabaseType {
    private static final String ONLY_URLS = "Flyway's own type for the dialect handles a connection to Atoll";

    @Override
    public String getName() {
        return "Atoll";
    }

    @Override
    public int getNullType() {
        return Types.NULL;
    }

    @Override
    public boolean handlesJDBCUrl(String url) {
        return AtollUrl.accepts(url);
    }

    @Override
    public String getDriverClass(String url, ClassLoader loader) {
        return AtollDriver.class.getName();
    }

    @Override
    public boolean handlesDatabaseProductNameAndVersion(String product, String version, Connection connection) {
        return false;
    }

    @Override
    public Database<?> createDatabase(
            Configuration configuration, JdbcConnectionFactory connections, StatementInterceptor interceptor) {
        throw new IllegalStateException(ONLY_URLS);
    }

    @Override
    public Parser createParser(Configuration configuration, ResourceProvider resources, ParsingContext context) {
        throw new IllegalStateException(ONLY_URLS);
    }
}
