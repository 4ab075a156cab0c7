package dev.atoll.exec;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.SiteTable;
import dev.atoll.plan.Sql;
import dev.atoll.plan.Step;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.ChangedRows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows a query the transaction's own changes at a site where it reads a snapshot on another connection than it writes
 * on. Each changed copy is replaced by its other rows, as the snapshot has them, and the changed ones as they are now.
 * That is what MySQL's {@code REPEATABLE READ} shows.
 */
final class OwnRows {
    /** Well below any site's limit on parameters. */
    private static final int MOST_VALUES = 10_000;

    private record Changed(Table table, Fragment fragment, Copy copy, List<@Nullable Object[]> keys) {}

    static final OwnRows NONE = new OwnRows(List.of());

    private final List<Changed> changes;

    private OwnRows(List<Changed> changes) {
        this.changes = changes;
    }

    /** Those that the task reads. Empty if they are unknown or too many: only the writing connection shows them. */
    static Optional<OwnRows> of(Context context, Step.Task task) throws SQLException {
        ChangedRows rows = task.locks() ? null : context.coordinator().changedRows(task.site());
        if (rows == null) {
            return Optional.of(NONE);
        }
        List<Changed> changes = new ArrayList<>();
        Set<String> read = Set.copyOf(task.fragments());
        long values = 0;
        for (Table table : context.catalog().tables().values()) {
            for (Fragment fragment : table.layout().fragments()) {
                if (read.contains(table.name() + "." + fragment.name())) {
                    Copy copy = fragment.copyAt(task.site().name()).orElseThrow();
                    List<@Nullable Object[]> keys = rows.keys(copy.fencedName()).orElse(null);
                    values += keys == null
                            ? 0
                            : (long) keys.size() * fragment.columns().size();
                    if (keys == null || values > MOST_VALUES) {
                        return Optional.empty();
                    } else if (!keys.isEmpty()) {
                        changes.add(new Changed(table, fragment, copy, keys));
                    }
                }
            }
        }
        return Optional.of(new OwnRows(changes));
    }

    /** The query with these rows in it. */
    Sql into(Sql query, Context context) throws SQLException {
        Sql sql = query;
        for (Changed change : changes) {
            Sql relation = SiteTable.at(
                    context, change.table(), change.copy(), Access.READ, target -> relation(target, change));
            sql = replace(sql, change.copy().fencedName(), relation);
        }
        return sql;
    }

    private static Sql relation(SiteTable target, Changed change) throws SQLException {
        int[] columns = Columns.of(change.table(), change.fragment().columns());
        List<ColumnType> types = target.types(columns);
        List<ColumnType> storage = target.storage(columns);
        Sql own = target.matching(Columns.of(change.table(), Columns.rowKey(change.table())), change.keys());
        Sql.Builder relation = new Sql.Builder()
                .add("(SELECT " + target.columns(columns) + " FROM " + target.name() + " WHERE NOT (")
                .add(own)
                .add(")");
        Sql current = new Sql.Builder()
                .add("SELECT " + String.join(", ", target.items(columns)) + " FROM " + target.name() + " WHERE ")
                .add(own)
                .build();
        List<@Nullable Object[]> rows = new ArrayList<>();
        target.query(current, types, rows::add);
        for (int row = 0; row < rows.size(); row++) {
            relation.add(row == 0 ? " UNION ALL VALUES (" : ", (");
            for (int i = 0; i < columns.length; i++) {
                relation.add(i == 0 ? "CAST(" : ", CAST(")
                        .add(new Sql.Value(types.get(i), rows.get(row)[i]))
                        .add(" AS " + storage.get(i).sql() + ")");
            }
            relation.add(")");
        }
        return relation.add(")").build();
    }

    /** A plan names a copy only in a {@code FROM} clause, and either with a quoted alias or with none. */
    private static Sql replace(Sql sql, String name, Sql relation) {
        Pattern use = Pattern.compile("(?<=[ (])" + Pattern.quote(name) + "(?![\\w$])( \")?");
        Sql.Builder result = new Sql.Builder();
        for (Sql.Piece piece : sql.pieces()) {
            if (piece instanceof Sql.Text text) {
                int end = 0;
                for (Matcher found = use.matcher(text.text()); found.find(); end = found.end()) {
                    result.add(text.text().substring(end, found.start())).add(relation);
                    result.add(Objects.requireNonNullElse(found.group(1), " atoll_own"));
                }
                result.add(text.text().substring(end));
            } else {
                result.add(piece);
            }
        }
        return result.build();
    }
}
