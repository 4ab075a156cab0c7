package dev.atoll.exec;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Queries;
import dev.atoll.error.Errors;
import dev.atoll.plan.Input;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets the rows of an earlier step to a site: inside the query while they are few, and else through a temporary table,
 * a batch at a time.
 */
final class InputSender {
    /** Well below MySQL's default packet of 64 MB, even as escaped JSON, and below what a small heap can copy. */
    private static final int BATCH_BYTES = 1 << 20;

    /** The site removes duplicates in any case, so this only bounds the driver's memory. */
    private static final int MAX_KEYS_REMEMBERED = 100_000;

    private final Context context;
    private final Dialect dialect;
    private final TemporaryTables tables;
    private final Input input;
    private final StepResult source;
    private final Meter meter;

    private final List<ColumnType> types = new ArrayList<>();
    private final Set<List<@Nullable Object>> seen = new HashSet<>();
    private List<@Nullable Object[]> pending = new ArrayList<>();
    private long pendingBytes;
    private long count;
    private String table = "";
    private Queries.@Nullable TemporaryTable temporary;
    private boolean mustInline;

    InputSender(Context context, Site site, TemporaryTables tables, Input input, StepResult source, Meter meter) {
        this.context = context;
        this.dialect = Dialect.of(site.dbms());
        this.tables = tables;
        this.input = input;
        this.source = source;
        this.meter = meter;

        this.mustInline = !dialect.queries().sharesTemporaryTables()
                && (context.coordinator().inTransaction()
                        || context.coordinator().readOnly());
        for (String column : input.columns()) {
            ColumnType type = source.type(column);
            types.add(
                    site.dbms() == context.catalog().dialect()
                            ? type
                            : dialect.values()
                                    .storage(type, context.catalog().dialect())
                                    .orElseThrow());
        }
    }

    /** The relation to put in the query. */
    Sql send() throws SQLException {
        int[] positions =
                input.columns().stream().mapToInt(source.step()::indexOf).toArray();
        for (ColumnType type : types) {
            if (temporary == null && !dialect.queries().survivesInline(type)) {
                if (mustInline) {
                    throw Errors.unsupported(
                            "sending a column of type " + type.sql() + " to another site inside a transaction",
                            "run the query under auto-commit, or change the column's type");
                }
                createTable();
            }
        }
        Slicer slicer = new Slicer(input.slice(), source, context.placement());
        source.spool().read(batch -> {
            for (@Nullable Object[] row : slicer.keep(batch)) {
                add(project(row, positions));
            }
            if (pendingBytes > BATCH_BYTES) {
                flush();
            }
        });
        if (temporary != null || count >= dialect.queries().temporaryTableFrom(input.use())) {
            flush();
        }
        if (temporary != null) {
            tables.execute(temporary.after());
            return Sql.of(table);
        }
        meter.sent(pending.size(), pendingBytes);
        return dialect.queries().readOnce(relation());
    }

    private @Nullable Object[] project(@Nullable Object[] row, int[] positions) {
        @Nullable Object[] projected = new Object[positions.length];
        for (int i = 0; i < positions.length; i++) {
            Object value = row[positions[i]];
            // A foreign site has its own idea of the type of a sum.
            ColumnType.Kind kind = types.get(i).kind();
            if (kind == ColumnType.Kind.DECIMAL && value instanceof Long number) {
                value = BigDecimal.valueOf(number);
            } else if (kind == ColumnType.Kind.INTEGER && value instanceof BigDecimal number) {
                value = number.longValueExact();
            }
            projected[i] = value;
        }
        return projected;
    }

    private void add(@Nullable Object[] row) {
        if (input.distinct()) {
            List<@Nullable Object> key = Arrays.asList(row);
            if (seen.size() < MAX_KEYS_REMEMBERED ? !seen.add(key) : seen.contains(key)) {
                return;
            }
        }
        pending.add(row);
        pendingBytes += Spool.sizeOf(row);
        count++;
    }

    private void flush() throws SQLException {
        if (mustInline || pending.isEmpty()) {
            return;
        }
        if (temporary == null) {
            createTable();
            flush();
            return;
        }
        Sql insert = new Sql.Builder()
                .add("INSERT INTO " + table + " SELECT * FROM ")
                .add(relation())
                .add(" r")
                .build();
        tables.insert(insert);
        meter.sent(pending.size(), pendingBytes);
        pending = new ArrayList<>();
        pendingBytes = 0;
    }

    private void createTable() throws SQLException {
        table = tables.newName();
        List<String> columns = new ArrayList<>();
        List<String> indexes = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            String name = input.columns().get(i);
            columns.add(dialect.quote(name) + " " + dialect.values().declare(types.get(i)));
            if (input.joined().contains(name) && Placement.hashes(types.get(i))) {
                indexes.add(dialect.quote(name));
            }
        }
        temporary = tables.create(table, columns, indexes, input.use()).orElse(null);
        mustInline = temporary == null;
    }

    private Sql relation() {
        return dialect.values().relation(new Rows(input.columns(), types, pending));
    }
}
