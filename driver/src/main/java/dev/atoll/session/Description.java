package dev.atoll.session;

import dev.atoll.catalog.ColumnType;
import dev.atoll.plan.Rows;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects rows of metadata: those about shells under global names, and none about Atoll's other objects. */
public final class Description {
    /** The columns that say what a row is about. */
    private static final Set<String> SUBJECTS = Set.of(
            "NAME", "TABLE_NAME", "PKTABLE_NAME", "FKTABLE_NAME", "FUNCTION_NAME", "PROCEDURE_NAME", "TYPE_NAME");

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Row(@Nullable Object[] values, boolean ofShell) {}

    private final GlobalNames names;
    private final Set<String> shells;
    private final List<String> labels = new ArrayList<>();
    private final List<ColumnType> types = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();

    public Description(GlobalNames names) {
        this.names = names;
        this.shells = Set.copyOf(names.shells().values());
    }

    /** Reads and closes a result set of the site's metadata. */
    public void add(ResultSet site) throws SQLException {
        try (site) {
            ResultSetMetaData columns = site.getMetaData();
            for (int column = labels.size() + 1; column <= columns.getColumnCount(); column++) {
                labels.add(columns.getColumnLabel(column));
                types.add(type(columns.getColumnType(column)));
            }
            while (site.next()) {
                addRow(site);
            }
        }
    }

    private static ColumnType type(int jdbcType) {
        return switch (jdbcType) {
            case Types.BOOLEAN, Types.BIT -> new ColumnType(ColumnType.Kind.BOOLEAN, "boolean", 1, 0, null);
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
                new ColumnType(ColumnType.Kind.INTEGER, "integer", 10, 0, null);
            case Types.BIGINT -> new ColumnType(ColumnType.Kind.INTEGER, "bigint", 19, 0, null);
            default -> new ColumnType(ColumnType.Kind.TEXT, "varchar", 0, 0, null);
        };
    }

    private void addRow(ResultSet site) throws SQLException {
        @Nullable Object[] values = new Object[labels.size()];
        boolean ofShell = false;
        for (int i = 0; i < values.length; i++) {
            String text = site.getString(i + 1);
            if (text == null) {
                continue;
            }
            if (SUBJECTS.contains(labels.get(i).toUpperCase(Locale.ROOT)) && names.isOwn(text)) {
                if (!shells.contains(text)) {
                    return;
                }
                ofShell = true;
            }
            values[i] = names.translate(text);
        }
        rows.add(new Row(values, ofShell));
    }

    /** Forgets the rows about shells. */
    public void dropShells() {
        rows.removeIf(Row::ofShell);
    }

    /** Sorts by these columns; rows that tie keep their order. */
    public void sort(List<String> columns) {
        Comparator<Row> order = (unusedLeft, unusedRight) -> 0;
        for (String column : columns) {
            for (int i = 0; i < labels.size(); i++) {
                if (labels.get(i).equalsIgnoreCase(column)) {
                    int index = i;
                    order = order.thenComparing(row -> Objects.toString(row.values()[index], ""));
                }
            }
        }
        rows.sort(order);
    }

    public Rows rows() {
        return new Rows(labels, types, rows.stream().map(Row::values).toList());
    }
}
