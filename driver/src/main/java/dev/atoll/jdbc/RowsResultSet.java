package dev.atoll.jdbc;

import dev.atoll.error.Errors;
import dev.atoll.error.JdbcErrors;
import dev.atoll.plan.Rows;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows that Atoll made itself: its own reports, generated keys and edited metadata. */
final class RowsResultSet extends BaseResultSet {
    private final Rows rows;
    private int row;
    private boolean wasNull;

    RowsResultSet(@Nullable AtollStatement statement, Rows rows) {
        super(statement);
        this.rows = rows;
    }

    @Override
    void release() {}

    private int size() throws SQLException {
        checkOpen();
        return rows.values().size();
    }

    private @Nullable Object value(int column) throws SQLException {
        if (getRow() == 0) {
            throw JdbcErrors.noRow();
        }
        if (column < 1 || column > rows.names().size()) {
            throw JdbcErrors.noColumn(column, rows.names().size());
        }
        Object value = rows.values().get(row - 1)[column - 1];
        wasNull = value == null;
        return value;
    }

    private <T> T orElse(int column, Class<T> type, T forNull) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, type), forNull);
    }

    private boolean moveTo(long target) throws SQLException {
        row = (int) Math.max(0, Math.min(target, size() + 1L));
        return getRow() > 0;
    }

    private @Nullable Long millis(int column, Calendar calendar) throws SQLException {
        Object value = value(column);
        return value == null
                ? null
                : Conversions.instant(value, calendar.getTimeZone().toZoneId()).toEpochMilli();
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        Object value = value(column);
        return value == null ? null : Conversions.convert(value, type);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return value(column) == null
                ? null
                : getObject(column, RowsColumns.javaClass(rows.types().get(column - 1)));
    }

    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        return getObject(column);
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return getObject(column, String.class);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return getString(column);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return orElse(column, Boolean.class, false);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return orElse(column, Byte.class, (byte) 0);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return orElse(column, Short.class, (short) 0);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return orElse(column, Integer.class, 0);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return orElse(column, Long.class, 0L);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return orElse(column, Float.class, 0f);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return orElse(column, Double.class, 0d);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return getObject(column, BigDecimal.class);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        BigDecimal value = getBigDecimal(column);
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return getObject(column, byte[].class);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return getObject(column, Date.class);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        Long millis = calendar == null ? null : millis(column, calendar);
        return millis == null ? getDate(column) : new Date(millis);
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return getObject(column, Time.class);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        Long millis = calendar == null ? null : millis(column, calendar);
        return millis == null ? getTime(column) : new Time(millis);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return getObject(column, Timestamp.class);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        Object value = value(column);
        return value == null || calendar == null
                ? getTimestamp(column)
                : Timestamp.from(
                        Conversions.instant(value, calendar.getTimeZone().toZoneId()));
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        return SetterValues.open(getBytes(column));
    }

    @Override
    public @Nullable InputStream getAsciiStream(int column) throws SQLException {
        return getBinaryStream(column);
    }

    @Deprecated
    @Override
    public @Nullable InputStream getUnicodeStream(int column) throws SQLException {
        throw Errors.unsupported("getUnicodeStream here", "use getCharacterStream");
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        return SetterValues.open(getString(column));
    }

    @Override
    public @Nullable Reader getNCharacterStream(int column) throws SQLException {
        return getCharacterStream(column);
    }

    @Override
    public @Nullable Ref getRef(int column) throws SQLException {
        return getObject(column, Ref.class);
    }

    @Override
    public @Nullable Blob getBlob(int column) throws SQLException {
        return getObject(column, Blob.class);
    }

    @Override
    public @Nullable Clob getClob(int column) throws SQLException {
        return getObject(column, Clob.class);
    }

    @Override
    public @Nullable NClob getNClob(int column) throws SQLException {
        return getObject(column, NClob.class);
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return getObject(column, Array.class);
    }

    @Override
    public @Nullable URL getURL(int column) throws SQLException {
        return getObject(column, URL.class);
    }

    @Override
    public @Nullable RowId getRowId(int column) throws SQLException {
        return getObject(column, RowId.class);
    }

    @Override
    public @Nullable SQLXML getSQLXML(int column) throws SQLException {
        return getObject(column, SQLXML.class);
    }

    @Override
    public boolean wasNull() throws SQLException {
        return wasNull;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return new RowsColumns(rows.names(), rows.types());
    }

    @Override
    public int getType() throws SQLException {
        return TYPE_SCROLL_INSENSITIVE;
    }

    @Override
    public boolean next() throws SQLException {
        return relative(1);
    }

    @Override
    public boolean absolute(int target) throws SQLException {
        return moveTo(target >= 0 ? target : size() + 1L + target);
    }

    @Override
    public boolean relative(int distance) throws SQLException {
        return moveTo((long) row + distance);
    }

    @Override
    public int getRow() throws SQLException {
        return row <= size() ? row : 0;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return size() > 0 && row == 0;
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return size() > 0 && row > size();
    }

    @Override
    public boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return size() > 0 && row == size();
    }
}
