package dev.atoll.tests.sql;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.View;
import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Schema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables of a database as JDBC describes them, each with a shell whose name has a prefix. */
final class DescribedSchema implements Schema {
    private static final ColumnType UNKNOWN = new ColumnType(ColumnType.Kind.OTHER, "", 0, 0, null);

    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, View> views = new HashMap<>();
    private final Connection connection;
    private final Dialect dialect;
    private final String prefix;

    DescribedSchema(Connection connection, Dialect dialect, String prefix) {
        this.connection = connection;
        this.dialect = dialect;
        this.prefix = prefix;
    }

    void addTable(String name) throws SQLException {
        List<Column> columns = columns(name).stream()
                .map(column -> new Column(column, UNKNOWN, true, Column.Fill.NULL, null, null, true))
                .toList();
        TableName stored = new TableName("", dialect.fold(name));
        Layout nowhere = new Layout.ByColumns(List.of());
        tables.put(
                stored.name(),
                new Table(stored, 0, Table.State.DISTRIBUTED, prefix + name, columns, List.of(), List.of(), nowhere));
    }

    void addView(String name, String query) throws SQLException {
        TableName stored = new TableName("", dialect.fold(name));
        views.put(stored.name(), new View(stored, columns(name), query, prefix + name));
    }

    private List<String> columns(String name) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + name + " WHERE 1 = 0")) {
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(result.getMetaData().getColumnLabel(i));
            }
            return columns;
        }
    }

    @Override
    public @Nullable Table table(List<String> name) {
        return tables.get(name.get(name.size() - 1));
    }

    @Override
    public @Nullable View view(List<String> name) {
        return views.get(name.get(name.size() - 1));
    }
}
