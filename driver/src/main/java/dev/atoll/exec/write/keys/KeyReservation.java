package dev.atoll.exec.write.keys;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.site.SitePools;
import java.sql.SQLException;

/** Sets values of a distributed table's column aside, for somebody else to generate. */
public final class KeyReservation {
    private KeyReservation() {}

    /** Whether no instance has had, or will have, a value from {@code first} up to {@code next}, which is the next free. */
    public static boolean reserve(
            SitePools pools, Catalog catalog, Table table, Column column, long first, long next, long step)
            throws SQLException {
        return new KeyCounter(pools, catalog, table, column).reserve(first, new KeyCounter.Mark(next, step));
    }

    /** The greatest value that a counted column of this type can take. */
    public static long limit(Dialect dialect, ColumnType type) {
        if (type.kind() == ColumnType.Kind.INTEGER) {
            return Long.MAX_VALUE >> (Long.SIZE - dialect.values().integerBits(type));
        }
        int digits = type.precision() - type.scale();
        return type.precision() == 0 || digits > 18 ? Long.MAX_VALUE : (long) Math.pow(10, digits) - 1;
    }
}
