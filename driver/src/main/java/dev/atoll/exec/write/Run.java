package dev.atoll.exec.write;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Table;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.apply.Applier;
import dev.atoll.exec.write.keys.KeySupply;
import dev.atoll.exec.write.rows.Backlog;
import dev.atoll.exec.write.rows.Change;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.scratch.Scratches;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt at a statement or a batch: what it works with, and what it has done so far. */
final class Run implements AutoCloseable {
    private final Context context;
    private final Scratches scratches;
    private final KeySupply keys;
    private final @Nullable KeyColumns keyColumns;
    private final boolean returning;
    private final int attempt;
    private final List<Backlog> backlogs = new ArrayList<>();
    private final List<Row> affected = new ArrayList<>();
    private Applier applier;
    private List<ColumnType> extras = List.of();
    private long count;
    private boolean overtaken;

    Run(
            Context context,
            Scratches scratches,
            KeySupply keys,
            @Nullable KeyColumns keyColumns,
            boolean returning,
            int attempt) {
        this.context = context;
        this.scratches = scratches;
        this.keys = keys;
        this.keyColumns = keyColumns;
        this.returning = returning;
        this.attempt = attempt;
        applier = new Applier(context, scratches);
    }

    Context context() {
        return context;
    }

    Scratches scratches() {
        return scratches;
    }

    KeySupply keys() {
        return keys;
    }

    Applier applier() {
        return applier;
    }

    /** A backlog that lasts until the statement ends. */
    Backlog backlog() {
        Backlog backlog = new Backlog();
        backlogs.add(backlog);
        return backlog;
    }

    boolean isRetry() {
        return attempt > 0;
    }

    /** Says that the failure which follows may be due to another transaction, and so is worth another attempt. */
    void noteOvertaken() {
        overtaken = true;
    }

    boolean wasOvertaken() {
        return overtaken;
    }

    /** The columns whose new values the application will see. */
    int[] reported(Table table) {
        if (returning) {
            return Columns.all(table);
        }
        return keyColumns == null ? new int[0] : keyColumns.columns();
    }

    /** Whether the application will see rows that were inserted, or else updated or deleted. */
    boolean reports(boolean inserted) {
        return returning
                || (keyColumns != null && keyColumns.columns().length > 0 && (inserted || keyColumns.coversAllRows()));
    }

    void report(List<Row> rows, boolean inserted) {
        if (reports(inserted)) {
            affected.addAll(rows);
        }
    }

    List<Row> affected() {
        return affected;
    }

    /** The types of the values that follow each affected row. */
    List<ColumnType> extras() {
        return extras;
    }

    void setExtras(List<ColumnType> types) {
        extras = types;
    }

    void count(long rows) {
        count += rows;
    }

    /** Applies those of the changes that break no key, as {@code IGNORE} asks, and gives them. */
    List<Change> applyIgnoring(Table table, List<Change> changes) throws SQLException {
        try {
            return context.coordinator().atomically(() -> {
                try (Applier attempted = new Applier(context, scratches)) {
                    attempted.apply(table, changes);
                    attempted.finish();
                }
                return changes;
            });
        } catch (SQLException error) {
            if (context.dialect().writes().violation(error) == null) {
                throw error;
            }
        }
        List<Change> applied = new ArrayList<>();
        if (changes.size() > 1) {
            applied.addAll(applyIgnoring(table, changes.subList(0, changes.size() / 2)));
            applied.addAll(applyIgnoring(table, changes.subList(changes.size() / 2, changes.size())));
        }
        return applied;
    }

    /** Ends one statement, and gives its count. */
    long finishStatement() throws SQLException {
        applier.finish();
        close();
        applier = new Applier(context, scratches);
        long total = count;
        count = 0;
        return total;
    }

    @Override
    public void close() throws SQLException {
        applier.close();
        for (Backlog backlog : backlogs) {
            backlog.close();
        }
        backlogs.clear();
    }
}
