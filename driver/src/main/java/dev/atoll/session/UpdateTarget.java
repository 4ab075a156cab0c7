package dev.atoll.session;

import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table that a result's rows can be written back to. Names are SQL text.
 *
 * @param columns the table's column behind each of the result's
 * @param key the numbers of the result's columns that make the primary key, each with its stored name
 */
public record UpdateTarget(String table, List<String> columns, Map<Integer, String> key) {
    /** Null unless the query lists columns of one table, its primary key among them, as the dialects' drivers ask. */
    static @Nullable UpdateTarget of(Query query, Dialect dialect) {
        if (!(query instanceof Query.Select select)
                || select.from().size() != 1
                || !(select.from().get(0) instanceof From.Scan scan)) {
            return null;
        }
        List<String> names = new ArrayList<>();
        for (Query.Item item : select.items()) {
            if (!(item.expr() instanceof Expr.ColumnRef column)) {
                return null;
            }
            names.add(column.name());
        }
        Table table = scan.table();
        if (table.primaryKey().isEmpty() || !names.containsAll(table.primaryKey())) {
            return null;
        }
        Map<Integer, String> key = new LinkedHashMap<>();
        table.primaryKey().forEach(column -> key.put(names.indexOf(column) + 1, column));
        String schema = table.name().schema().isEmpty()
                ? ""
                : dialect.quote(table.name().schema()) + ".";
        return new UpdateTarget(
                schema + dialect.quote(table.name().name()),
                names.stream().map(dialect::quote).toList(),
                key);
    }

    /** The outcome, with its rows open to change. */
    Outcome attachTo(Outcome outcome) {
        return new Outcome() {
            @Override
            public Answer rows() throws SQLException {
                return new Answer.Updatable(Objects.requireNonNull(outcome.rows()), UpdateTarget.this);
            }

            @Override
            public @Nullable SQLWarning warnings() throws SQLException {
                return outcome.warnings();
            }

            @Override
            public void rowsClosed() throws SQLException {
                outcome.rowsClosed();
            }

            @Override
            public void close() throws SQLException {
                outcome.close();
            }
        };
    }
}
