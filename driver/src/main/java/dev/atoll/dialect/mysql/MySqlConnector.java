package dev.atoll.dialect.mysql;

import dev.atoll.catalog.Dbms;
import dev.atoll.dialect.Connector;
import dev.atoll.dialect.JdbcUrl;
import dev.atoll.dialect.TransactionSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** URLs and connections of Connector/J. */
final class MySqlConnector implements Connector {
    static final Connector INSTANCE = new MySqlConnector();

    private static final String STREAMING_TIMEOUT = "netTimeoutForStreamingResults";
    private static final Pattern CREDENTIALS = Pattern.compile("(jdbc:[^/]*//)([^:@/]*)(?::([^/]*))?@(.*)");
    private static final Pattern PLAIN = Pattern.compile("jdbc:mysql://[\\w.:,\\[\\]-]*(/[^/?#()@]*)?");
    private static final Set<String> SAFE = Connector.names("""
            allowPublicKeyRetrieval cachePrepStmts cacheResultSetMetadata cacheServerConfiguration characterEncoding
            characterSetResults connectTimeout connectionAttributes connectionCollation connectionTimeZone
            createDatabaseIfNotExist defaultFetchSize elideSetAutoCommits forceConnectionTimeZoneToSession
            maintainTimeStats maxAllowedPacket prepStmtCacheSize prepStmtCacheSqlLimit preserveInstants requireSSL
            rewriteBatchedStatements sendFractionalSeconds serverTimezone socketTimeout sslMode tcpKeepAlive tcpNoDelay
            tinyInt1isBit tlsCiphersuites tlsVersions useAffectedRows useCompression useCursorFetch useLocalSessionState
            useSSL useServerPrepStmts useUnicode verifyServerCertificate yearIsDateType zeroDateTimeBehavior""");
    private static final Set<String> PARTICULAR = Connector.names("host port dbname serverRSAPublicKeyFile");

    @Override
    public JdbcUrl parse(String text) throws SQLException {
        JdbcUrl url = JdbcUrl.ofQuery(Dbms.MYSQL, text);
        Matcher login = CREDENTIALS.matcher(url.address());
        if (!login.matches()) {
            return url;
        }
        Map<String, String> options = new LinkedHashMap<>(url.options());
        options.put(JdbcUrl.USER, JdbcUrl.decode(login.group(2)));
        if (login.group(3) != null) {
            options.put(JdbcUrl.PASSWORD, JdbcUrl.decode(login.group(3)));
        }
        return new JdbcUrl(Dbms.MYSQL, login.group(1) + login.group(4), options);
    }

    @Override
    public String print(JdbcUrl url) {
        return url.toQuery();
    }

    @Override
    public boolean isPlainAddress(String address) {
        return PLAIN.matcher(address).matches();
    }

    @Override
    public boolean isSafe(String option, String value) {
        return SAFE.contains(option);
    }

    @Override
    public boolean isParticular(String option) {
        return PARTICULAR.contains(option);
    }

    @Override
    public Connection connect(JdbcUrl url, Duration timeout) throws SQLException {
        // The socket time-out bounds the handshake with a server that hangs. A silent reconnect would lose a branch.
        String millis = Long.toString(timeout.toMillis());
        Connection connection = Connector.open(
                url.keeping(option -> !option.startsWith("autoReconnect"))
                        .withDefaults(Map.of(
                                "connectTimeout",
                                millis,
                                "socketTimeout",
                                millis,
                                "useLocalSessionState",
                                "true",
                                STREAMING_TIMEOUT,
                                "0")),
                "com.mysql:mysql-connector-j");
        prepare(connection, !url.options().containsKey(STREAMING_TIMEOUT));
        if (!url.options().containsKey("socketTimeout")) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
        return connection;
    }

    /** Slow readers are allowed for once, where the driver would spend two round trips on each streamed result. */
    private static void prepare(Connection connection, boolean allowSlowReaders) throws SQLException {
        try {
            TransactionSyntax.execute(
                    connection,
                    "SET " + MySqlGuards.WRITER + " = 1" + (allowSlowReaders ? ", net_write_timeout = 600" : ""));
        } catch (SQLException e) {
            try (connection) {
                throw e;
            }
        }
    }

    @Override
    public boolean isUnreachable(SQLException error) {
        // 08004 is an answer: too many connections.
        String state = String.valueOf(error.getSQLState());
        return state.startsWith("08") && !state.equals("08004");
    }

    @Override
    public boolean isMissingDatabase(SQLException error) {
        return error.getErrorCode() == 1049;
    }
}
