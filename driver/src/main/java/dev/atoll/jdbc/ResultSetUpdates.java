package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;

/** The part of a result set that changes rows, which only the result set of a plain table at {@code home} can do. */
abstract class ResultSetUpdates implements ResultSet {
    /** The site's result set that takes the changes. */
    ResultSet updatable() throws SQLException {
        throw JdbcErrors.readOnlyResult();
    }

    @Override
    public void insertRow() throws SQLException {
        updatable().insertRow();
    }

    @Override
    public void updateRow() throws SQLException {
        updatable().updateRow();
    }

    @Override
    public void deleteRow() throws SQLException {
        updatable().deleteRow();
    }

    @Override
    public void refreshRow() throws SQLException {
        updatable().refreshRow();
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        updatable().cancelRowUpdates();
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        updatable().moveToInsertRow();
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        updatable().moveToCurrentRow();
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        return updatable().rowUpdated();
    }

    @Override
    public boolean rowInserted() throws SQLException {
        return updatable().rowInserted();
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        return updatable().rowDeleted();
    }

    @Override
    public void updateNull(int column) throws SQLException {
        updatable().updateNull(column);
    }

    @Override
    public void updateBoolean(int column, boolean value) throws SQLException {
        updatable().updateBoolean(column, value);
    }

    @Override
    public void updateByte(int column, byte value) throws SQLException {
        updatable().updateByte(column, value);
    }

    @Override
    public void updateShort(int column, short value) throws SQLException {
        updatable().updateShort(column, value);
    }

    @Override
    public void updateInt(int column, int value) throws SQLException {
        updatable().updateInt(column, value);
    }

    @Override
    public void updateLong(int column, long value) throws SQLException {
        updatable().updateLong(column, value);
    }

    @Override
    public void updateFloat(int column, float value) throws SQLException {
        updatable().updateFloat(column, value);
    }

    @Override
    public void updateDouble(int column, double value) throws SQLException {
        updatable().updateDouble(column, value);
    }

    @Override
    public void updateBigDecimal(int column, BigDecimal value) throws SQLException {
        updatable().updateBigDecimal(column, value);
    }

    @Override
    public void updateString(int column, String value) throws SQLException {
        updatable().updateString(column, value);
    }

    @Override
    public void updateDate(int column, Date value) throws SQLException {
        updatable().updateDate(column, value);
    }

    @Override
    public void updateTime(int column, Time value) throws SQLException {
        updatable().updateTime(column, value);
    }

    @Override
    public void updateTimestamp(int column, Timestamp value) throws SQLException {
        updatable().updateTimestamp(column, value);
    }

    @Override
    public void updateRef(int column, Ref value) throws SQLException {
        updatable().updateRef(column, value);
    }

    @Override
    public void updateBlob(int column, Blob value) throws SQLException {
        updatable().updateBlob(column, value);
    }

    @Override
    public void updateClob(int column, Clob value) throws SQLException {
        updatable().updateClob(column, value);
    }

    @Override
    public void updateNClob(int column, NClob value) throws SQLException {
        updatable().updateNClob(column, value);
    }

    @Override
    public void updateArray(int column, Array value) throws SQLException {
        updatable().updateArray(column, value);
    }

    @Override
    public void updateRowId(int column, RowId value) throws SQLException {
        updatable().updateRowId(column, value);
    }

    @Override
    public void updateSQLXML(int column, SQLXML value) throws SQLException {
        updatable().updateSQLXML(column, value);
    }

    @Override
    public void updateNString(int column, String value) throws SQLException {
        updatable().updateNString(column, value);
    }

    @Override
    public void updateBytes(int column, byte[] value) throws SQLException {
        updatable().updateBytes(column, value);
    }

    @Override
    public void updateObject(int column, Object value) throws SQLException {
        updatable().updateObject(column, value);
    }

    @Override
    public void updateObject(int column, Object value, int scaleOrLength) throws SQLException {
        updatable().updateObject(column, value, scaleOrLength);
    }

    @Override
    public void updateObject(int column, Object value, SQLType type) throws SQLException {
        updatable().updateObject(column, value, type);
    }

    @Override
    public void updateObject(int column, Object value, SQLType type, int scaleOrLength) throws SQLException {
        updatable().updateObject(column, value, type, scaleOrLength);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value) throws SQLException {
        updatable().updateAsciiStream(column, value);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
        updatable().updateAsciiStream(column, value, length);
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
        updatable().updateAsciiStream(column, value, length);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value) throws SQLException {
        updatable().updateBinaryStream(column, value);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
        updatable().updateBinaryStream(column, value, length);
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
        updatable().updateBinaryStream(column, value, length);
    }

    @Override
    public void updateCharacterStream(int column, Reader value) throws SQLException {
        updatable().updateCharacterStream(column, value);
    }

    @Override
    public void updateCharacterStream(int column, Reader value, int length) throws SQLException {
        updatable().updateCharacterStream(column, value, length);
    }

    @Override
    public void updateCharacterStream(int column, Reader value, long length) throws SQLException {
        updatable().updateCharacterStream(column, value, length);
    }

    @Override
    public void updateNCharacterStream(int column, Reader value) throws SQLException {
        updatable().updateNCharacterStream(column, value);
    }

    @Override
    public void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
        updatable().updateNCharacterStream(column, value, length);
    }

    @Override
    public void updateBlob(int column, InputStream value) throws SQLException {
        updatable().updateBlob(column, value);
    }

    @Override
    public void updateBlob(int column, InputStream value, long length) throws SQLException {
        updatable().updateBlob(column, value, length);
    }

    @Override
    public void updateClob(int column, Reader value) throws SQLException {
        updatable().updateClob(column, value);
    }

    @Override
    public void updateClob(int column, Reader value, long length) throws SQLException {
        updatable().updateClob(column, value, length);
    }

    @Override
    public void updateNClob(int column, Reader value) throws SQLException {
        updatable().updateNClob(column, value);
    }

    @Override
    public void updateNClob(int column, Reader value, long length) throws SQLException {
        updatable().updateNClob(column, value, length);
    }
}
