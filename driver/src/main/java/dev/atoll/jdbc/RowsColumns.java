package dev.atoll.jdbc;

import dev.atoll.catalog.ColumnType;
import dev.atoll.error.JdbcErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** The description of rows that Atoll made itself. */
final class RowsColumns implements ResultSetMetaData {
    private static final Pattern NARROW_INTEGER =
            Pattern.compile("(?i)(tinyint|smallint|mediumint).*|(int|integer|int[24]|serial|smallserial)");

    private final List<String> names;
    private final List<ColumnType> types;

    RowsColumns(List<String> names, List<ColumnType> types) {
        this.names = names;
        this.types = types;
    }

    private record Mapping(int jdbcType, Class<?> javaClass) {}

    private static Mapping mapping(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> new Mapping(Types.BOOLEAN, Boolean.class);
            case INTEGER ->
                NARROW_INTEGER.matcher(type.sql()).matches()
                        ? new Mapping(Types.INTEGER, Integer.class)
                        : new Mapping(Types.BIGINT, Long.class);
            case DECIMAL ->
                type.sql().toLowerCase(Locale.ROOT).startsWith("bigint")
                        ? new Mapping(Types.BIGINT, BigInteger.class)
                        : new Mapping(Types.NUMERIC, BigDecimal.class);
            case REAL -> new Mapping(Types.REAL, Float.class);
            case DOUBLE -> new Mapping(Types.DOUBLE, Double.class);
            case CHAR -> new Mapping(Types.CHAR, String.class);
            case TEXT, JSON -> new Mapping(Types.VARCHAR, String.class);
            case BINARY -> new Mapping(Types.VARBINARY, byte[].class);
            case DATE -> new Mapping(Types.DATE, Date.class);
            case TIME -> new Mapping(Types.TIME, Time.class);
            case TIMESTAMP -> new Mapping(Types.TIMESTAMP, Timestamp.class);
            case INSTANT -> new Mapping(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class);
            case UUID -> new Mapping(Types.OTHER, UUID.class);
            case OTHER -> new Mapping(Types.OTHER, Object.class);
        };
    }

    /** The class that {@link ResultSet#getObject(int)} gives. */
    static Class<?> javaClass(ColumnType type) {
        return mapping(type).javaClass();
    }

    private int index(int column) throws SQLException {
        if (column < 1 || column > names.size()) {
            throw JdbcErrors.noColumn(column, names.size());
        }
        return column - 1;
    }

    private ColumnType type(int column) throws SQLException {
        return types.get(index(column));
    }

    @Override
    public int getColumnCount() {
        return names.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return names.get(index(column));
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return getColumnLabel(column);
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return mapping(type(column)).jdbcType();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return type(column).sql().replaceFirst("\\(.*\\)", "");
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return javaClass(type(column)).getName();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return type(column).precision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return Math.max(0, type(column).scale());
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return getPrecision(column) == 0 ? Integer.MAX_VALUE : getPrecision(column);
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return type(column).isText();
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return Number.class.isAssignableFrom(javaClass(type(column)));
    }

    @Override
    public int isNullable(int column) {
        return columnNullableUnknown;
    }

    @Override
    public String getTableName(int column) {
        return "";
    }

    @Override
    public String getSchemaName(int column) {
        return "";
    }

    @Override
    public String getCatalogName(int column) {
        return "";
    }

    @Override
    public boolean isAutoIncrement(int column) {
        return false;
    }

    @Override
    public boolean isSearchable(int column) {
        return false;
    }

    @Override
    public boolean isCurrency(int column) {
        return false;
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return Wrappers.unwrap(this, null, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return Wrappers.wraps(this, null, type);
    }
}
