package dev.atoll.jdbc;

import dev.atoll.dialect.SessionRules;
import dev.atoll.error.JdbcErrors;
import dev.atoll.plan.Sql;
import dev.atoll.session.Answer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result of one distributed table that can be changed. A site's driver would write its fragment alone, so the changes
 * go through Atoll, and a row that has been changed is read again by its key.
 */
final class UpdatableResultSet extends ForwardingResultSet {
    /** A row of the query, by its number there; or, with a key, one that has been written since. */
    private record Entry(int number, @Nullable List<Sql.Binding> key) {}

    private final BaseResultSet query;
    private final RowEditor editor;
    private final SessionRules habits;
    private final boolean scrolls;

    /** The rows that have been reached; after the query's last, also those inserted. */
    private final List<Entry> entries = new ArrayList<>();

    private final List<Entry> inserted = new ArrayList<>();
    private int fetched;
    private boolean exhausted;
    private int position;
    private boolean inserting;

    /** What holds the current row, once that has been read. */
    private @Nullable ResultSet current;

    private ResultSet lastRead;

    UpdatableResultSet(AtollStatement statement, Answer.Updatable answer) throws SQLException {
        super(statement);
        query = BaseResultSet.of(statement, answer.rows());
        editor = new RowEditor(statement.getConnection(), answer.target());
        habits = statement.runner.session().dialect().sessions();
        scrolls = statement.getResultSetType() != TYPE_FORWARD_ONLY;
        lastRead = query;
        if (scrolls) {
            reach(Integer.MAX_VALUE);
        }
    }

    private void reach(int row) throws SQLException {
        while (!exhausted && entries.size() < row) {
            exhausted = !query.next();
            if (!exhausted) {
                entries.add(new Entry(++fetched, null));
            }
        }
        if (exhausted) {
            entries.addAll(inserted);
            inserted.clear();
        }
    }

    private boolean moveTo(long row) throws SQLException {
        checkOpen();
        reach((int) Math.min(row, Integer.MAX_VALUE));
        position = (int) Math.max(0, Math.min(row, entries.size() + 1L));
        moveToCurrentRow();
        return isOnRow();
    }

    private boolean isOnRow() {
        return position >= 1 && position <= entries.size();
    }

    private Entry entry() throws SQLException {
        checkOpen();
        if (inserting || !isOnRow()) {
            throw JdbcErrors.noRow();
        }
        return entries.get(position - 1);
    }

    private ResultSet stored() throws SQLException {
        Entry entry = entry();
        if (current == null && entry.key() != null) {
            current = editor.read(entry.key());
        } else if (current == null) {
            if (query.getRow() != entry.number()) {
                query.absolute(entry.number());
            }
            current = query;
        }
        return current;
    }

    private List<Sql.Binding> key() throws SQLException {
        List<Sql.Binding> known = entry().key();
        return known != null ? known : editor.keyOf(stored());
    }

    @Override
    ResultSet row(int column) throws SQLException {
        if (inserting) {
            current = null;
            lastRead = editor.readPending();
        } else {
            lastRead = stored();
        }
        return lastRead;
    }

    @Override
    ResultSet updatable() throws SQLException {
        if (!inserting) {
            entry();
        }
        return Proxies.of(ResultSet.class, (method, arguments) -> {
            if (arguments.length == 0) {
                // As with the dialects' own drivers, rowUpdated and its kin detect nothing.
                return false;
            }
            editor.record(method, arguments);
            return null;
        });
    }

    @Override
    public void updateRow() throws SQLException {
        replace(editor.update(key()));
    }

    @Override
    public void refreshRow() throws SQLException {
        editor.cancel();
        replace(key());
    }

    private void replace(List<Sql.Binding> key) {
        entries.set(position - 1, new Entry(0, key));
        current = null;
    }

    @Override
    public void deleteRow() throws SQLException {
        editor.delete(key());
        if (habits.showsOwnInsertsAndDeletes()) {
            entries.remove(--position);
        }
        moveToCurrentRow();
    }

    @Override
    public void insertRow() throws SQLException {
        checkOpen();
        if (!inserting) {
            throw JdbcErrors.noRow();
        }
        List<Sql.Binding> key = editor.insert();
        if (habits.showsOwnInsertsAndDeletes()) {
            (exhausted ? entries : inserted).add(new Entry(0, key));
        }
    }

    @Override
    public void cancelRowUpdates() {
        editor.cancel();
    }

    @Override
    public void moveToInsertRow() {
        editor.cancel();
        inserting = true;
    }

    @Override
    public void moveToCurrentRow() {
        editor.cancel();
        inserting = false;
        current = null;
    }

    @Override
    public boolean next() throws SQLException {
        return moveTo(position + 1L);
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return scrolls ? moveTo(row >= 0 ? row : entries.size() + 1L + row) : super.absolute(row);
    }

    @Override
    public boolean relative(int distance) throws SQLException {
        return scrolls ? moveTo((long) position + distance) : super.relative(distance);
    }

    @Override
    public int getRow() {
        return isOnRow() ? position : 0;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        reach(1);
        return position == 0 && !entries.isEmpty();
    }

    @Override
    public boolean isAfterLast() {
        return position > entries.size() && !entries.isEmpty();
    }

    @Override
    public boolean isFirst() {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return isOnRow() && position == entries.size() && (exhausted || (inserted.isEmpty() && query.isLast()));
    }

    @Override
    public boolean wasNull() throws SQLException {
        return lastRead.wasNull();
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return query.getMetaData();
    }

    @Override
    public int getType() throws SQLException {
        return query.getType();
    }

    @Override
    public int getConcurrency() {
        return CONCUR_UPDATABLE;
    }

    @Override
    void release() throws SQLException {
        try (editor) {
            query.discard();
        }
    }
}
