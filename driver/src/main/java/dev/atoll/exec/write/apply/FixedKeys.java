package dev.atoll.exec.write.apply;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.rows.StoredValues;
import dev.atoll.plan.Arguments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values to which a condition confines a key. */
public final class FixedKeys {
    private FixedKeys() {}

    /**
     * Rows of just these columns, among which is the key of every row that passes; null if there may be others, or more
     * than the limit. Only a constant that the column would store as it is counts, since another may equal many values.
     */
    public static @Nullable List<Row> of(
            Condition condition, Table table, List<String> columns, Dialect dialect, int limit) {
        List<Row> keys = List.of(Row.of(new Object[columns.size()]));
        for (int i = 0; i < columns.size(); i++) {
            StoredValues stored = new StoredValues(table.column(columns.get(i)).type(), dialect);
            List<Object> values = valuesOf(condition, Condition.Term.of(columns.get(i)), stored);
            if (values == null || (long) keys.size() * values.size() > limit) {
                return null;
            }
            List<Row> longer = new ArrayList<>();
            for (Row key : keys) {
                for (Object value : values) {
                    Row copy = Row.of(key.values().clone());
                    copy.values()[i] = value;
                    longer.add(copy);
                }
            }
            keys = longer;
        }
        return keys;
    }

    private static @Nullable List<Object> valuesOf(Condition condition, Condition.Term term, StoredValues stored) {
        if (condition instanceof Condition.And and) {
            for (Condition operand : and.operands()) {
                List<Object> values = valuesOf(operand, term, stored);
                if (values != null) {
                    return values;
                }
            }
        } else if (condition instanceof Condition.Compare compare
                && compare.operator() == Condition.Operator.EQUAL
                && compare.term().equals(term)) {
            return exact(Collections.singletonList(compare.value()), stored);
        } else if (condition instanceof Condition.In in && in.term().equals(term)) {
            return exact(in.values(), stored);
        }
        return null;
    }

    private static @Nullable List<Object> exact(List<@Nullable Object> constants, StoredValues stored) {
        List<Object> values = new ArrayList<>();
        for (Object constant : constants) {
            Object value = stored.of(constant);
            if (value == Arguments.OPAQUE) {
                return null;
            } else if (value != null) {
                values.add(value);
            }
        }
        return values;
    }
}
