package dev.atoll.dialect.h2;

import dev.atoll.dialect.SessionRules;
import dev.atoll.error.Errors;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** H2 lists a connection's state itself, as statements. */
final class H2Sessions implements SessionRules {
    static final H2Sessions INSTANCE = new H2Sessions();

    private static final Pattern EMBEDDED = Pattern.compile("(?i)jdbc:h2:(?!tcp:|ssl:).*");
    private static final Pattern KEPT_OPEN = Pattern.compile("(?i)jdbc:h2:mem:.*;DB_CLOSE_DELAY=-1.*");
    private static final Pattern SHOW_TABLES = Pattern.compile("(?is)\\s*SHOW\\s+TABLES(?:\\s+FROM\\s+(\\w+))?[\\s;]*");

    @Override
    public Map<String, String> state(Connection connection, Set<String> names) throws SQLException {
        Map<String, String> state = new TreeMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery("SELECT STATE_KEY, STATE_COMMAND FROM INFORMATION_SCHEMA.SESSION_STATE"
                                + " WHERE STATE_KEY LIKE '@%' OR STATE_KEY = 'TIME ZONE'")) {
            while (rows.next()) {
                state.put(rows.getString(1), rows.getString(2));
            }
        }
        state.put(
                "LOCK_TIMEOUT",
                "SET LOCK_TIMEOUT "
                        + SessionRules.strings(connection, "CALL LOCK_TIMEOUT()")
                                .get(0));
        return state;
    }

    @Override
    public String reset(String name) {
        return name.startsWith("@") ? "SET " + name + " NULL" : "SET TIME ZONE LOCAL";
    }

    @Override
    public List<String> searchPath(Connection connection) throws SQLException {
        return SessionRules.strings(connection, "SELECT CURRENT_SCHEMA");
    }

    @Override
    public boolean closesWithLastConnection(String url) {
        return EMBEDDED.matcher(url).matches() && !KEPT_OPEN.matcher(url).matches();
    }

    @Override
    public Optional<String> listingAsQuery(String statement, Connection connection) {
        Matcher show = SHOW_TABLES.matcher(statement);
        if (!show.matches()) {
            return Optional.empty();
        }
        String schema = show.group(1) == null ? "PUBLIC" : show.group(1).toUpperCase(Locale.ROOT);
        return Optional.of("SELECT TABLE_NAME, TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = "
                + nameLiteral(schema) + " ORDER BY TABLE_NAME");
    }

    @Override
    public boolean endsTransactionsUnderAutoCommit() {
        return true;
    }

    @Override
    public void checkSyntax(Connection connection) throws SQLException {
        List<String> found = SessionRules.strings(connection, """
                SELECT SETTING_NAME || '=' || SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS
                WHERE SETTING_NAME = 'MODE' AND SETTING_VALUE NOT IN ('REGULAR', 'STRICT', 'LEGACY')
                   OR SETTING_NAME = 'DATABASE_TO_UPPER' AND SETTING_VALUE = 'false'
                   OR SETTING_NAME = 'CASE_INSENSITIVE_IDENTIFIERS' AND SETTING_VALUE = 'true'""");
        if (!found.isEmpty()) {
            throw Errors.unsupported(
                    "distributed tables under H2's " + found.get(0),
                    "leave that setting out of every site's URL; for another DBMS's SQL, make home a site of that DBMS");
        }
    }

    @Override
    public boolean describesClosedResults() {
        return false;
    }

    /** Most of H2's settings are the whole database's. */
    @Override
    public boolean setsOnlySession(String name) {
        return name.matches("(?i)@.*|TIME|SCHEMA|SCHEMA_SEARCH_PATH|LOCK_TIMEOUT|QUERY_TIMEOUT");
    }

    @Override
    public boolean showsOwnInsertsAndDeletes() {
        return false;
    }
}
