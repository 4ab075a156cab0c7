package dev.atoll.exec.write;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.ValueCodec;
import dev.atoll.error.Errors;
import dev.atoll.exec.Context;
import dev.atoll.exec.Cursor;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.scratch.Scratches;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Parsed;
import dev.atoll.sql.Query;
import dev.atoll.sql.Write;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.Agent;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a {@code RETURNING} list over the affected rows, at a site of the dialect. */
final class Returning {
    private static final String EXTRA = "atoll_extra";

    private final Table table;
    private final Sql overShells;
    private final List<String> names;
    private final Sql items;
    private volatile @Nullable List<String> labels;

    Returning(Parsed parsed, Write write, Hoister hoister, Dialect dialect) throws SQLException {
        table = write.targets().get(0).table();
        overShells = parsed.template().overShells().sql();
        names = write.returning().stream().map(Query.Item::name).toList();
        Sql.Builder sql = new Sql.Builder();
        String separator = "SELECT ";
        for (Query.Item item : write.returning()) {
            Expr expr = write instanceof Write.Delete
                    ? hoister.whole(item.expr())
                    : hoister.around(item.expr(), "RETURNING");
            sql.add(separator)
                    .add(Hoister.print(
                            expr,
                            dialect,
                            column -> "r." + dialect.quote(column.name()),
                            index -> Sql.of(EXTRA + index)));
            sql.add(" AS " + dialect.quote(item.name()));
            separator = ", ";
        }
        items = sql.build();
        if (!hoister.hoisted().isEmpty() && !(write instanceof Write.Update || write instanceof Write.Delete)) {
            throw Errors.unsupported(
                    "a subquery or another table's column in the RETURNING list of an insert or merge into a distributed table",
                    "select it in a statement of its own in the same transaction");
        }
    }

    /** The cursor keeps the statement's scratch connection, and gives it back on closing. */
    Cursor open(Run run, Arguments arguments) throws SQLException {
        Context context = run.context();
        List<String> columns =
                new ArrayList<>(table.columns().stream().map(Column::name).toList());
        List<ColumnType> types = new ArrayList<>(Columns.types(table, columns));
        for (int i = 0; i < run.extras().size(); i++) {
            columns.add(EXTRA + i);
            types.add(run.extras().get(i));
        }
        ValueCodec codec = context.dialect().values();
        Sql relation = codec.relation(new Rows(columns, types, Row.values(run.affected())));
        Sql query = new Sql.Builder()
                .add(items)
                .add(" FROM ")
                .add(relation)
                .add(" r")
                .build();
        List<String> shown = labels(context, arguments);
        PreparedStatement statement = run.scratches().connection(table).prepareStatement(query.text());
        try {
            codec.bind(statement, query, arguments);
            return new Returned(shown, statement, statement.executeQuery(), run.scratches());
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    /** The items' names are unique, which labels need not be, so {@code home} is asked if it is up. */
    private List<String> labels(Context context, Arguments arguments) throws SQLException {
        List<String> known = labels;
        Site home = context.catalog().sites().get(Site.HOME);
        if (known != null || home == null || !context.pools().isUp(home)) {
            return known == null ? names : known;
        }
        try (Agent agent = context.coordinator().acquire(home, Access.READ);
                PreparedStatement statement = agent.connection().prepareStatement(overShells.text())) {
            context.dialect().values().bind(statement, overShells, arguments);
            ResultSetMetaData metadata = statement.getMetaData();
            known = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                known.add(metadata.getColumnLabel(i));
            }
        }
        labels = known;
        return known;
    }

    private record Returned(List<String> labels, PreparedStatement statement, ResultSet current, Scratches scratches)
            implements Cursor {
        @Override
        public boolean next() throws SQLException {
            return current.next();
        }

        @Override
        public void close() throws SQLException {
            try (scratches) {
                statement.close();
            }
        }
    }
}
