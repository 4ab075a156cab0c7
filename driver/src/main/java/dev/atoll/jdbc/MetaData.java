package dev.atoll.jdbc;

import dev.atoll.plan.Rows;
import dev.atoll.session.Answer;
import dev.atoll.session.Description;
import dev.atoll.session.GlobalNames;
import dev.atoll.session.Home;
import dev.atoll.session.Session;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@link DatabaseMetaData}: that of {@code home}, so that tools detect the dialect, with each global table described
 * by its shell and Atoll's own objects left out.
 */
final class MetaData implements Proxies.Handler {
    /** Methods whose third argument is a pattern of table names, with the columns that order their rows. */
    private static final Map<String, List<String>> BY_PATTERN = Map.of(
            "getTables", List.of("TABLE_TYPE", "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME"),
            "getColumns", List.of("TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME"),
            "getPseudoColumns", List.of("TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME"),
            "getTablePrivileges", List.of("TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME"));

    /** Methods whose arguments start with a catalog, a schema and a table; a cross reference has two of each. */
    private static final Set<String> BY_NAME = Set.of(
            "getPrimaryKeys",
            "getIndexInfo",
            "getImportedKeys",
            "getExportedKeys",
            "getCrossReference",
            "getColumnPrivileges",
            "getBestRowIdentifier",
            "getVersionColumns");

    private final AtollConnection connection;
    private final Session session;

    private MetaData(AtollConnection connection, Session session) {
        this.connection = connection;
        this.session = session;
    }

    static DatabaseMetaData of(AtollConnection connection, Session session) {
        return Proxies.of(DatabaseMetaData.class, new MetaData(connection, session));
    }

    @Override
    public @Nullable Object handle(Method method, Object[] arguments) throws SQLException {
        if (method.getName().equals("getConnection")) {
            return connection;
        }
        if (method.getName().equals("getURL")) {
            return session.url();
        }
        Home home = connection.session().home();
        if (method.getReturnType() != ResultSet.class) {
            return home.ask(site -> Optional.ofNullable(Proxies.forward(site.getMetaData(), method, arguments)))
                    .orElse(null);
        }
        GlobalNames names = session.refreshedNames();
        if (names.isEmpty()) {
            return new SiteResultSet(null, new Answer.AtSite(query(home.connection(), method, arguments), names));
        }
        return new RowsResultSet(null, home.inspect(site -> describe(site, method, arguments, names)));
    }

    private static ResultSet query(Connection site, Method method, Object[] arguments) throws SQLException {
        return (ResultSet) Objects.requireNonNull(Proxies.forward(site.getMetaData(), method, arguments));
    }

    private Rows describe(Connection site, Method method, Object[] given, GlobalNames names) throws SQLException {
        Object[] arguments = given.clone();
        if (BY_NAME.contains(method.getName())) {
            for (int table = 2; table < arguments.length; table += 3) {
                if (arguments[table] instanceof String name) {
                    arguments[table] = session.shellName(
                            (String)
                                    arguments[table - (site.getMetaData().supportsSchemasInTableDefinitions() ? 1 : 2)],
                            name);
                }
            }
        }
        Description description = new Description(names);
        description.add(query(site, method, arguments));
        List<String> order = BY_PATTERN.get(method.getName());
        if (order != null) {
            if (given[2] instanceof String pattern && !pattern.equals("%")) {
                addShells(site, method, arguments, like(pattern, site.getMetaData()), description, names);
            }
            description.sort(order);
        }
        return description.rows();
    }

    /** Adds the global tables that the pattern matches, and so missed under the names of their shells. */
    private static void addShells(
            Connection site,
            Method method,
            Object[] arguments,
            Pattern wanted,
            Description description,
            GlobalNames names)
            throws SQLException {
        description.dropShells();
        String escape = site.getMetaData().getSearchStringEscape();
        Set<String> shells = new TreeSet<>();
        names.shells().forEach((table, shell) -> {
            if (wanted.matcher(table.name()).matches()) {
                shells.add(shell);
            }
        });
        for (String shell : shells) {
            arguments[2] = shell.replace("_", escape + "_");
            description.add(query(site, method, arguments));
        }
    }

    private static Pattern like(String pattern, DatabaseMetaData site) throws SQLException {
        String escape = site.getSearchStringEscape();
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < pattern.length(); i++) {
            boolean escaped = pattern.startsWith(escape, i) && i + 1 < pattern.length();
            char next = pattern.charAt(escaped ? ++i : i);
            regex.append(escaped || (next != '%' && next != '_') ? Pattern.quote("" + next) : next == '%' ? ".*" : ".");
        }
        boolean ignoresCase = !site.supportsMixedCaseQuotedIdentifiers();
        return Pattern.compile(regex.toString(), Pattern.DOTALL | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0));
    }
}
