package dev.atoll.admin;

import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Table;
import dev.atoll.error.LayoutErrors;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.apply.BulkWriter;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the rows of tables that are being attached: each must be in its fragment, and all copies must agree. */
final class AttachedRows {
    private final Change change;
    private final Table table;

    AttachedRows(Change change, Table table) {
        this.change = change;
        this.table = table;
    }

    /** Also claims their keys, which fails on a duplicate. */
    void check(Context context) throws SQLException {
        for (Fragment fragment : table.layout().fragments()) {
            boolean copied = fragment.copies().size() > 1;
            Checksum primary = new Checksum();
            read(
                    fragment,
                    fragment.primary(),
                    rows -> context.coordinator().atomically(() -> {
                        int misplaced = BulkWriter.adopt(context, table, fragment, rows);
                        if (misplaced >= 0) {
                            throw LayoutErrors.misplaced(
                                    table.name(), describe(rows.get(misplaced)), where(fragment.primary()));
                        }
                        return copied && primary.add(rows);
                    }));
            for (Copy copy : fragment.copies().subList(1, fragment.copies().size())) {
                Checksum secondary = new Checksum();
                read(fragment, copy, secondary::add);
                if (!secondary.sum.equals(primary.sum)) {
                    throw LayoutErrors.unfit(
                            table.name(), List.of(where(copy) + " has other rows than " + where(fragment.primary())));
                }
            }
        }
    }

    private void read(Fragment fragment, Copy copy, RowSource.Sink sink) throws SQLException {
        new RowSource(change, table.withLayout(new Layout.At(fragment.withCopies(List.of(copy))))).read(sink);
    }

    private String describe(@Nullable Object[] row) {
        return Placement.placingColumns(table).stream()
                .map(column -> column + " = " + row[table.indexOf(column)])
                .collect(Collectors.joining(", "));
    }

    private static String where(Copy copy) {
        return copy.table() + " at site " + copy.site();
    }

    /** Of rows in any order. */
    private static final class Checksum {
        private BigInteger sum = BigInteger.ZERO;

        boolean add(List<@Nullable Object[]> rows) {
            for (@Nullable Object[] row : rows) {
                MessageDigest digest = sha256();
                for (Object value : row) {
                    byte[] bytes = value instanceof byte[] raw
                            ? raw
                            : String.valueOf(value).getBytes(StandardCharsets.UTF_8);
                    digest.update(((value == null ? -1 : bytes.length) + ":").getBytes(StandardCharsets.UTF_8));
                    digest.update(bytes);
                }
                sum = sum.add(new BigInteger(1, digest.digest()));
            }
            return true;
        }

        private static MessageDigest sha256() {
            try {
                return MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException required) {
                throw new IllegalStateException(required);
            }
        }
    }
}
