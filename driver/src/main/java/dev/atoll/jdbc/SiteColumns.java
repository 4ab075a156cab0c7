package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.session.GlobalNames;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A site's description of a result, with global names in place of those of fragments and shells. */
final class SiteColumns implements ResultSetMetaData {
    private final ResultSetMetaData site;
    private final @Nullable List<String> labels;
    private final GlobalNames names;

    /** The labels, if given, replace the site's, and leave out the columns after them. */
    SiteColumns(ResultSetMetaData site, @Nullable List<String> labels, GlobalNames names) {
        this.site = site;
        this.labels = labels;
        this.names = names;
    }

    private int checked(int column) throws SQLException {
        if (labels != null && (column < 1 || column > labels.size())) {
            throw JdbcErrors.noColumn(column, labels.size());
        }
        return column;
    }

    @Override
    public int getColumnCount() throws SQLException {
        return labels == null ? site.getColumnCount() : labels.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return names.translate(labels == null ? site.getColumnLabel(column) : labels.get(checked(column) - 1));
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return labels == null ? names.translate(site.getColumnName(column)) : getColumnLabel(column);
    }

    @Override
    public String getTableName(int column) throws SQLException {
        return names.translate(site.getTableName(checked(column)));
    }

    @Override
    public String getSchemaName(int column) throws SQLException {
        return site.getSchemaName(checked(column));
    }

    @Override
    public String getCatalogName(int column) throws SQLException {
        return site.getCatalogName(checked(column));
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return site.getColumnTypeName(checked(column));
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return site.getColumnClassName(checked(column));
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return site.getColumnType(checked(column));
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return site.getPrecision(checked(column));
    }

    @Override
    public int getScale(int column) throws SQLException {
        return site.getScale(checked(column));
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return site.getColumnDisplaySize(checked(column));
    }

    @Override
    public int isNullable(int column) throws SQLException {
        return site.isNullable(checked(column));
    }

    @Override
    public boolean isAutoIncrement(int column) throws SQLException {
        return site.isAutoIncrement(checked(column));
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return site.isCaseSensitive(checked(column));
    }

    @Override
    public boolean isSearchable(int column) throws SQLException {
        return site.isSearchable(checked(column));
    }

    @Override
    public boolean isCurrency(int column) throws SQLException {
        return site.isCurrency(checked(column));
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return site.isSigned(checked(column));
    }

    @Override
    public boolean isReadOnly(int column) throws SQLException {
        return site.isReadOnly(checked(column));
    }

    @Override
    public boolean isWritable(int column) throws SQLException {
        return site.isWritable(checked(column));
    }

    @Override
    public boolean isDefinitelyWritable(int column) throws SQLException {
        return site.isDefinitelyWritable(checked(column));
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return Wrappers.unwrap(this, site, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return Wrappers.wraps(this, site, type);
    }
}
