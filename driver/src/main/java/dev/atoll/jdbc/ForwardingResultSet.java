package dev.atoll.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads each value from a site's own result set, so that it is converted exactly as the dialect's driver does. */
abstract class ForwardingResultSet extends BaseResultSet {
    ForwardingResultSet(@Nullable AtollStatement statement) {
        super(statement);
    }

    /** The site's result set that is on the current row, for reading this column. */
    abstract ResultSet row(int column) throws SQLException;

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return row(column).getString(column);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return row(column).getNString(column);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return row(column).getBoolean(column);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return row(column).getByte(column);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return row(column).getShort(column);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return row(column).getInt(column);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return row(column).getLong(column);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return row(column).getFloat(column);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return row(column).getDouble(column);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return row(column).getBigDecimal(column);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        return row(column).getBigDecimal(column, scale);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return row(column).getBytes(column);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return row(column).getDate(column);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        return row(column).getDate(column, calendar);
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return row(column).getTime(column);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        return row(column).getTime(column, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return row(column).getTimestamp(column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return row(column).getTimestamp(column, calendar);
    }

    @Override
    public @Nullable InputStream getAsciiStream(int column) throws SQLException {
        return row(column).getAsciiStream(column);
    }

    @Deprecated
    @Override
    public @Nullable InputStream getUnicodeStream(int column) throws SQLException {
        return row(column).getUnicodeStream(column);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        return row(column).getBinaryStream(column);
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        return row(column).getCharacterStream(column);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int column) throws SQLException {
        return row(column).getNCharacterStream(column);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return row(column).getObject(column);
    }

    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        return row(column).getObject(column, types);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        T atHome = type == Blob.class || type == Clob.class
                ? largeObject(row(column), column, number -> number.getObject(1, type))
                : null;
        return atHome != null ? atHome : row(column).getObject(column, type);
    }

    @Override
    public @Nullable Ref getRef(int column) throws SQLException {
        return row(column).getRef(column);
    }

    @Override
    public @Nullable Blob getBlob(int column) throws SQLException {
        Blob atHome = largeObject(row(column), column, number -> number.getBlob(1));
        return atHome != null ? atHome : row(column).getBlob(column);
    }

    @Override
    public @Nullable Clob getClob(int column) throws SQLException {
        Clob atHome = largeObject(row(column), column, number -> number.getClob(1));
        return atHome != null ? atHome : row(column).getClob(column);
    }

    @Override
    public @Nullable NClob getNClob(int column) throws SQLException {
        return row(column).getNClob(column);
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return row(column).getArray(column);
    }

    @Override
    public @Nullable URL getURL(int column) throws SQLException {
        return row(column).getURL(column);
    }

    @Override
    public @Nullable RowId getRowId(int column) throws SQLException {
        return row(column).getRowId(column);
    }

    @Override
    public @Nullable SQLXML getSQLXML(int column) throws SQLException {
        return row(column).getSQLXML(column);
    }
}
