package dev.atoll.admin;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Dictionary;
import dev.atoll.dialect.ValueCodec;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams the whole rows of a frozen table, in batches. Nobody writes it, so its parts need no common snapshot. */
final class RowSource {
    private static final int BATCH_ROWS = 5000;
    private static final long BATCH_CHARACTERS = 1 << 20;
    private static final String ORDINAL = "atoll_ordinal";

    /** Takes rows in the order of the table's columns. It may keep them. */
    interface Sink {
        void accept(List<@Nullable Object[]> rows) throws SQLException;
    }

    private final Change change;
    private final Table table;
    private final Dbms dialect;

    RowSource(Change change, Table table) {
        this.change = change;
        this.table = table;
        dialect = change.dialect().dbms();
    }

    boolean isEmpty() throws SQLException {
        for (Fragment fragment : table.layout().rowFragments()) {
            Copy copy = readable(fragment);
            String sql = "SELECT 1 FROM " + change.sites().at(copy.site()).sql(copy.fencedName()) + " LIMIT 1";
            if (!Dictionary.strings(forLookups(copy), sql).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** One row, or none if the table is empty. */
    List<@Nullable Object[]> first() throws SQLException {
        List<@Nullable Object[]> first = new ArrayList<>();
        read(" LIMIT 1", rows -> first.addAll(first.isEmpty() ? rows : List.of()));
        return first;
    }

    void read(Sink sink) throws SQLException {
        read("", sink);
    }

    /** The limit is for each fragment. */
    private void read(String limit, Sink sink) throws SQLException {
        for (Fragment fragment : table.layout().rowFragments()) {
            Copy copy = readable(fragment);
            if (change.isUncommitted(table.name(), copy.site())) {
                // The sink uses this connection too, so its result must allow other statements meanwhile.
                stream(change.sites().ofTransaction(copy.site()), BATCH_ROWS, fragment, copy, limit, sink);
            } else {
                Connection reader = change.sites().reader(copy.site());
                stream(
                        reader,
                        change.sites().at(copy.site()).dialect().schema().streamingFetchSize(),
                        fragment,
                        copy,
                        limit,
                        sink);
                reader.commit();
            }
        }
    }

    private void stream(Connection connection, int fetchSize, Fragment fragment, Copy copy, String limit, Sink sink)
            throws SQLException {
        SiteDdl site = change.sites().at(copy.site());
        int[] positions = fragment.columns().stream().mapToInt(table::indexOf).toArray();
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(fetchSize);
            ResultSet result = statement.executeQuery(
                    "SELECT " + items(site, fragment) + " FROM " + site.sql(copy.fencedName()) + " f" + limit);
            List<@Nullable Object[]> batch = new ArrayList<>();
            long size = 0;
            while (result.next()) {
                @Nullable Object[] row = new Object[table.columns().size()];
                size += fill(row, positions, site, result);
                batch.add(row);
                if (batch.size() == BATCH_ROWS || size > BATCH_CHARACTERS) {
                    deliver(batch, sink);
                    batch = new ArrayList<>();
                    size = 0;
                }
            }
            if (!batch.isEmpty()) {
                deliver(batch, sink);
            }
        }
    }

    private void deliver(List<@Nullable Object[]> batch, Sink sink) throws SQLException {
        change.context().cancellation().check();
        List<Fragment> others = new ArrayList<>(table.layout().fragments());
        others.removeAll(table.layout().rowFragments());
        if (others.isEmpty()) {
            sink.accept(batch);
            return;
        }
        // The other parts may hold the large values, so they are fetched for only a few rows at a time at first.
        for (int from = 0, step = 16; from < batch.size(); ) {
            int to = Math.min(batch.size(), from + step);
            List<@Nullable Object[]> some =
                    batch.subList(from, to).stream().map(row -> row.clone()).toList();
            long size = 0;
            for (Fragment fragment : others) {
                size += join(some, fragment);
            }
            sink.accept(some);
            step = size > BATCH_CHARACTERS ? Math.max(1, step / 2) : Math.min(BATCH_ROWS, step * 4);
            from = to;
        }
    }

    /** Fills in the columns of another vertical part. All parts store a key alike, so any site can match it. */
    private long join(List<@Nullable Object[]> rows, Fragment fragment) throws SQLException {
        Copy copy = readable(fragment);
        SiteDdl site = change.sites().at(copy.site());
        Dialect there = site.dialect();
        List<String> names = new ArrayList<>(List.of(ORDINAL));
        List<ColumnType> types = new ArrayList<>(List.of(there.values().type("integer", null)));
        StringJoiner on = new StringJoiner(" AND ");
        for (String column : table.primaryKey()) {
            String name = "k" + names.size();
            names.add(name);
            types.add(
                    there.values().storage(table.column(column).type(), dialect).orElseThrow());
            on.add("f." + there.columnAt(column, dialect) + " = k." + there.quote(name));
        }
        int[] key = table.primaryKey().stream().mapToInt(table::indexOf).toArray();
        List<@Nullable Object[]> keys = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            @Nullable Object[] values = new Object[key.length + 1];
            values[0] = (long) keys.size();
            Arrays.setAll(values, i -> i == 0 ? values[0] : row[key[i - 1]]);
            keys.add(values);
        }
        Sql sql = new Sql.Builder()
                .add("SELECT " + items(site, fragment) + ", k." + there.quote(ORDINAL) + " FROM ")
                .add(there.values().relation(new Rows(names, types, keys)))
                .add(" k JOIN " + site.sql(copy.fencedName()) + " f ON " + on)
                .build();
        int[] positions = fragment.columns().stream().mapToInt(table::indexOf).toArray();
        long size = 0;
        try (PreparedStatement statement = forLookups(copy).prepareStatement(sql.text())) {
            there.values().bind(statement, sql, Arguments.NONE);
            ResultSet result = statement.executeQuery();
            while (result.next()) {
                size += fill(rows.get(result.getInt(positions.length + 1)), positions, site, result);
            }
        }
        return size;
    }

    /** Returns about how many characters the values take. */
    private long fill(@Nullable Object[] row, int[] positions, SiteDdl site, ResultSet result) throws SQLException {
        long size = 0;
        for (int i = 0; i < positions.length; i++) {
            Object value = site.dialect()
                    .values()
                    .read(result, i + 1, table.columns().get(positions[i]).type());
            row[positions[i]] = value;
            size += value instanceof String text
                    ? text.length()
                    : value instanceof byte[] bytes ? bytes.length : Long.BYTES;
        }
        return size;
    }

    private String items(SiteDdl site, Fragment fragment) {
        ValueCodec codec = site.dialect().values();
        return fragment.columns().stream()
                .map(column -> codec.exact(
                        "f." + site.dialect().columnAt(column, dialect),
                        codec.storage(table.column(column).type(), dialect).orElseThrow()))
                .collect(Collectors.joining(", "));
    }

    private Connection forLookups(Copy copy) throws SQLException {
        return change.isUncommitted(table.name(), copy.site())
                ? change.sites().ofTransaction(copy.site())
                : change.sites().at(copy.site()).connection();
    }

    private static Copy readable(Fragment fragment) {
        return fragment.copies().stream().filter(Copy::current).findFirst().orElseThrow();
    }
}
