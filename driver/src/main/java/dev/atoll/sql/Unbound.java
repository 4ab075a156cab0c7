package dev.atoll.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An expression that has been read, and whose names can be resolved once its query's {@code FROM} is known. */
interface Unbound {
    Expr bind(Scope scope) throws SQLException;

    static Unbound of(Expr expr) {
        return scope -> expr;
    }

    static List<Expr> bindAll(List<Unbound> unbound, Scope scope) throws SQLException {
        List<Expr> bound = new ArrayList<>(unbound.size());
        for (Unbound expression : unbound) {
            bound.add(expression.bind(scope));
        }
        return Collections.unmodifiableList(bound);
    }
}
