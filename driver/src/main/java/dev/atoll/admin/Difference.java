package dev.atoll.admin;

import dev.atoll.catalog.Check;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.dialect.TableDefinition.Index;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a statement changed a shell, and what that takes at the fragments.
 *
 * @param successors the name afterwards of each column that is still there
 */
record Difference(TableDefinition before, TableDefinition after, Map<String, String> successors) {
    private static final Pattern CONSTANT =
            Pattern.compile("(?i)(-?[\\d.]+|TRUE|FALSE|b?'([^']|'')*+')(::[a-z ]+(\\([\\d,]+\\))?)?");

    List<Column> addedColumns() {
        return after.columns().stream()
                .filter(column -> !successors.containsValue(column.name()))
                .toList();
    }

    List<String> droppedColumns() {
        return Tables.columnNames(before.columns()).stream()
                .filter(name -> !successors.containsKey(name))
                .toList();
    }

    /** Those whose default is all that has changed. */
    List<Column> changedColumns() {
        return after.columns().stream()
                .filter(column -> successors.containsValue(column.name())
                        && !before.columns().contains(column))
                .toList();
    }

    List<Index> addedIndexes() {
        return without(after.indexes(), before.indexes());
    }

    List<Index> droppedIndexes() {
        return without(before.indexes(), after.indexes());
    }

    List<Check> droppedChecks() {
        return without(before.checks(), after.checks());
    }

    List<ForeignKey> addedForeignKeys() {
        return without(after.foreignKeys(), before.foreignKeys());
    }

    /**
     * Whether the DBMS must see the rows: to compute or convert values, or to check them against something new. New
     * foreign keys are checked otherwise.
     *
     * @param inPlace whether the sites will add the new columns themselves, and so fill in constant defaults
     */
    boolean needsRows(Dialect dialect, boolean inPlace) {
        return addedColumns().stream().anyMatch(column -> !isNull(column) && !(inPlace && hasConstantDefault(column)))
                || before.columns().stream()
                        .anyMatch(
                                old -> successors.containsKey(old.name()) && !keepsValues(old, successor(old), dialect))
                || !without(after.checks(), before.checks()).isEmpty()
                || addedIndexes().stream()
                        .anyMatch(index -> index.role() != TableDefinition.Role.LOOKUP && !isOldKey(index));
    }

    /**
     * Whether each copy can be brought up to date by DDL that cannot fail on account of its rows.
     *
     * @param foreign whether some copy is at a site of another DBMS
     * @param linked whether the sites have foreign keys to or from the copies, which may hold on to any index
     */
    boolean fitsInPlace(boolean foreign, boolean linked) {
        List<String> order = Stream.concat(successors.keySet().stream(), Tables.columnNames(addedColumns()).stream())
                .toList();
        return order.equals(Tables.columnNames(after.columns()))
                && Collections.disjoint(droppedColumns(), Tables.columnNames(addedColumns()))
                && before.columns().stream()
                        .allMatch(old -> !successors.containsKey(old.name()) || differsInDefault(old, successor(old)))
                && addedColumns().stream()
                        .allMatch(column -> isNull(column) || (!foreign && hasConstantDefault(column)))
                && Stream.concat(addedIndexes().stream(), droppedIndexes().stream())
                        .allMatch(index -> index.role() == TableDefinition.Role.LOOKUP)
                && without(after.checks(), before.checks()).isEmpty()
                && (droppedIndexes().isEmpty() || !linked)
                && before.foreignKeys().stream().allMatch(key -> Collections.disjoint(key.columns(), droppedColumns()));
    }

    private Column successor(Column old) {
        return after.columns().stream()
                .filter(column -> column.name().equals(successors.get(old.name())))
                .findFirst()
                .orElseThrow();
    }

    private boolean isOldKey(Index index) {
        return index.isKey()
                && before.indexes().stream()
                        .anyMatch(old -> old.isKey()
                                && old.columns().stream()
                                        .map(column -> successors.getOrDefault(column, ""))
                                        .toList()
                                        .equals(index.columns()));
    }

    private static boolean keepsValues(Column old, Column now, Dialect dialect) {
        boolean computed = now.fill() == Column.Fill.GENERATED || now.fill() == Column.Fill.IDENTITY;
        return widens(old.type(), now.type(), dialect)
                && (now.nullable() || !old.nullable())
                && (!computed || (old.fill() == now.fill() && Objects.equals(old.expression(), now.expression())));
    }

    private static boolean widens(ColumnType old, ColumnType now, Dialect dialect) {
        if (old.kind() != now.kind() || !Objects.equals(old.collation(), now.collation())) {
            return false;
        }
        return old.equals(now)
                || (old.kind() == ColumnType.Kind.TEXT
                        && !dialect.values().isEnumeration(old)
                        && old.sql().replaceAll("\\d", "").equals(now.sql().replaceAll("\\d", ""))
                        && old.sql().matches("[\\w ]+\\(\\d+\\)")
                        && old.precision() < now.precision());
    }

    private static boolean differsInDefault(Column old, Column now) {
        return old.equals(now)
                || ((now.fill() == Column.Fill.NULL || hasConstantDefault(now))
                        && (old.fill() == Column.Fill.NULL || old.fill() == Column.Fill.DEFAULT)
                        && now.equals(new Column(
                                old.name(),
                                old.type(),
                                old.nullable(),
                                now.fill(),
                                now.expression(),
                                old.onUpdate(),
                                old.visible())));
    }

    private static boolean isNull(Column column) {
        return column.nullable() && column.fill() == Column.Fill.NULL;
    }

    private static boolean hasConstantDefault(Column column) {
        return column.fill() == Column.Fill.DEFAULT
                && CONSTANT.matcher(String.valueOf(column.expression())).matches();
    }

    private static <T> List<T> without(List<T> all, List<T> some) {
        return all.stream().filter(item -> !some.contains(item)).toList();
    }
}
