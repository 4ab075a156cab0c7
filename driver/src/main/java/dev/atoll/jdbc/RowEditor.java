package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.plan.Sql;
import dev.atoll.session.Parameters;
import dev.atoll.session.UpdateTarget;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the changes to one row of a result, and makes them by ordinary statements on the same connection. */
final class RowEditor implements AutoCloseable {
    private final Connection connection;
    private final UpdateTarget target;

    /** Never run: its setters keep what the updaters are given. */
    private final ParameterSetters recorder;

    private final Map<Integer, Sql.Binding> pending = new TreeMap<>();
    private @Nullable PreparedStatement reader;

    RowEditor(Connection connection, UpdateTarget target) throws SQLException {
        this.connection = connection;
        this.target = target;
        recorder = (ParameterSetters) connection.prepareStatement("");
    }

    /** Takes a call of one of {@link ResultSet}'s updaters, each of which has a setter for its twin. */
    void record(Method updater, Object[] arguments) throws SQLException {
        int column = (Integer) arguments[0];
        if (column < 1 || column > target.columns().size()) {
            throw JdbcErrors.noColumn(column, target.columns().size());
        }
        if (arguments.length == 1) {
            recorder.setNull(column, Types.NULL);
        } else if (updater.getName().equals("updateObject")
                && arguments.length == 3
                && arguments[2] instanceof Integer) {
            // Here the number is a scale, and to the setter it would be a type.
            recorder.setObject(column, arguments[1]);
        } else {
            Proxies.forward(recorder, setter(updater), arguments);
        }
        Parameters recorded = recorder.parameters.copy();
        pending.put(
                column,
                (statement, position) -> ((ParameterSetters) statement).parameters.take(position, recorded, column));
    }

    private static Method setter(Method updater) {
        try {
            return PreparedStatement.class.getMethod(
                    updater.getName().replace("update", "set"), updater.getParameterTypes());
        } catch (NoSuchMethodException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private boolean isPending(int column) {
        return pending.containsKey(column);
    }

    void cancel() {
        pending.clear();
    }

    /** The key of the row that a result is on. */
    List<Sql.Binding> keyOf(ResultSet row) throws SQLException {
        List<Sql.Binding> key = new ArrayList<>();
        for (int column : target.key().keySet()) {
            key.add(value(row, column));
        }
        return key;
    }

    private static Sql.Binding value(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        return (statement, position) -> statement.setObject(position, value);
    }

    /** Gives the row's key from now on. */
    List<Sql.Binding> update(List<Sql.Binding> key) throws SQLException {
        if (pending.isEmpty()) {
            return key;
        }
        List<Sql.Binding> values = new ArrayList<>(pending.values());
        values.addAll(key);
        run("UPDATE " + target.table() + " SET " + list(pending.keySet(), " = ?", ", ") + where(), values);
        List<Sql.Binding> changed = new ArrayList<>();
        target.key().keySet().forEach(column -> changed.add(pending.getOrDefault(column, key.get(changed.size()))));
        cancel();
        return changed;
    }

    /** Gives the new row's key. */
    List<Sql.Binding> insert() throws SQLException {
        String sql = "INSERT INTO %s (%s) VALUES (%s)"
                .formatted(
                        target.table(),
                        list(pending.keySet(), "", ", "),
                        String.join(", ", Collections.nCopies(pending.size(), "?")));
        String[] generated = target.key().entrySet().stream()
                .filter(column -> !isPending(column.getKey()))
                .map(Map.Entry::getValue)
                .toArray(String[]::new);
        List<Sql.Binding> key = new ArrayList<>();
        try (PreparedStatement insert = generated.length == 0
                ? connection.prepareStatement(sql)
                : connection.prepareStatement(sql, generated)) {
            bind(insert, pending.values()).executeUpdate();
            ResultSet made = insert.getGeneratedKeys();
            made.next();
            int next = 1;
            for (int column : target.key().keySet()) {
                Sql.Binding given = pending.get(column);
                key.add(given != null ? given : value(made, next++));
            }
        }
        cancel();
        return key;
    }

    void delete(List<Sql.Binding> key) throws SQLException {
        run("DELETE FROM " + target.table() + where(), key);
    }

    /** A result that is on the row as it is now, until the next is read. */
    ResultSet read(List<Sql.Binding> key) throws SQLException {
        return query("SELECT " + String.join(", ", target.columns()) + " FROM " + target.table() + where(), key);
    }

    /** Likewise for the pending values, with nulls for the other columns. */
    ResultSet readPending() throws SQLException {
        return query(
                IntStream.rangeClosed(1, target.columns().size())
                        .mapToObj(column -> isPending(column) ? "?" : "NULL")
                        .collect(Collectors.joining(", ", "SELECT ", "")),
                pending.values());
    }

    private ResultSet query(String sql, Collection<Sql.Binding> values) throws SQLException {
        closeReader();
        reader = connection.prepareStatement(sql);
        ResultSet row = bind(reader, values).executeQuery();
        if (!row.next()) {
            throw JdbcErrors.noRow();
        }
        return row;
    }

    private void run(String sql, List<Sql.Binding> values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values).executeUpdate();
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Collection<Sql.Binding> values)
            throws SQLException {
        int position = 1;
        for (Sql.Binding value : values) {
            value.bind(statement, position++);
        }
        return statement;
    }

    private String where() {
        return " WHERE " + list(target.key().keySet(), " = ?", " AND ");
    }

    private String list(Set<Integer> columns, String suffix, String separator) {
        return columns.stream()
                .map(column -> target.columns().get(column - 1) + suffix)
                .collect(Collectors.joining(separator));
    }

    private void closeReader() throws SQLException {
        if (reader != null) {
            reader.close();
        }
    }

    @Override
    public void close() throws SQLException {
        try (recorder) {
            closeReader();
        }
    }
}
