package dev.atoll.exec;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A cursor that is already on the row that its first {@link #next} is to give. */
public final class PeekedCursor implements Cursor {
    private final Cursor rows;
    private boolean started;

    public PeekedCursor(Cursor rows) {
        this.rows = rows;
    }

    @Override
    public List<String> labels() {
        return rows.labels();
    }

    @Override
    public boolean next() throws SQLException {
        boolean first = !started;
        started = true;
        return first || rows.next();
    }

    @Override
    public ResultSet current() {
        return rows.current();
    }

    @Override
    public boolean looksAhead() throws SQLException {
        return rows.looksAhead();
    }

    @Override
    public boolean isLast() throws SQLException {
        return rows.isLast();
    }

    @Override
    public void close() throws SQLException {
        rows.close();
    }
}
