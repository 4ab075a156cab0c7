package dev.atoll.jdbc;

import dev.atoll.error.Errors;
import dev.atoll.session.Answer;
import dev.atoll.session.GlobalNames;
import dev.atoll.session.Options;
import dev.atoll.session.Session;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Callable statements. Routines live at {@code home}, and run there inside the current transaction. */
final class Callables {
    private Callables() {}

    /** The site's own callable statement. */
    static CallableStatement atHome(AtollConnection connection, String sql, Options options) throws SQLException {
        Session session = connection.session();
        Connection home = session.home().connection();
        CallableStatement site = options.holdability() == 0
                ? home.prepareCall(sql, options.type(), options.concurrency())
                : home.prepareCall(sql, options.type(), options.concurrency(), options.holdability());
        CallableStatement[] self = new CallableStatement[1];
        self[0] = Proxies.of(CallableStatement.class, (method, arguments) -> {
            if (method.getName().equals("getConnection")) {
                return connection;
            }
            if (method.getName().equals("close")) {
                connection.forget(self[0]);
            }
            Object result = method.getName().startsWith("execute")
                    ? session.call(() -> Optional.ofNullable(Proxies.forward(site, method, arguments)))
                            .orElse(null)
                    : Proxies.forward(site, method, arguments);
            return result instanceof ResultSet rows && method.getReturnType() == ResultSet.class
                    ? owned(rows, self[0])
                    : result;
        });
        return self[0];
    }

    private static ResultSet owned(ResultSet rows, Statement owner) {
        return new SiteResultSet(null, new Answer.AtSite(rows, GlobalNames.NONE)) {
            @Override
            public Statement getStatement() {
                return owner;
            }
        };
    }

    /** A statement on distributed tables that was prepared as a call. It has no output parameters. */
    static CallableStatement over(PreparedStatement statement) {
        return Proxies.of(CallableStatement.class, (method, arguments) -> {
            if (method.getDeclaringClass() == CallableStatement.class) {
                throw Errors.unsupported(
                        method.getName() + " on a call that names a distributed table", "use a PreparedStatement");
            }
            return Proxies.forward(statement, method, arguments);
        });
    }
}
