package dev.atoll.exec;

import java.sql.SQLException;

/** A cursor that is already on the row that its first {@link #next} is to give. */
public final class PeekedCursor implements ForwardingCursor {
    private final Cursor rows;
    private boolean started;

    public PeekedCursor(Cursor rows) {
        this.rows = rows;
    }

    @Override
    public Cursor rows() {
        return rows;
    }

    @Override
    public boolean next() throws SQLException {
        boolean first = !started;
        started = true;
        return first || rows.next();
    }
}
