package dev.atoll.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a publication offers of one table. Names, types and SQL are those of the publisher's DBMS.
 *
 * @param allColumns whether it named no columns, and so includes those that are added later
 * @param key empty only in a snapshot publication
 * @param target the subscriber's table, spelt as in the dialect
 */
public record Article(
        TableName table,
        List<Column> columns,
        boolean allColumns,
        List<String> key,
        @Nullable String predicate,
        TableName target) {

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public Article withColumns(List<Column> columns) {
        return new Article(table, columns, allColumns, key, predicate, target);
    }
}
