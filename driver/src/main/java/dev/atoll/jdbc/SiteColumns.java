package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import dev.atoll.session.Answer;
import dev.atoll.session.GlobalNames;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A site's description of a result, with global names in place of those of fragments and shells. */
final class SiteColumns implements ResultSetMetaData {
    private final ResultSetMetaData site;
    private final @Nullable List<String> labels;
    private final Map<Integer, Answer.Origin> origins;
    private final GlobalNames names;

    /** For the user's own text. */
    SiteColumns(ResultSetMetaData site, GlobalNames names, Map<Integer, Answer.Origin> origins) {
        this.site = site;
        this.labels = null;
        this.origins = origins;
        this.names = names;
    }

    /** For the last step of a plan, whose columns have other names and may be more. */
    SiteColumns(Answer.Streamed answer) throws SQLException {
        site = answer.cursor().current().getMetaData();
        labels = answer.cursor().labels();
        origins = answer.origins();
        names = answer.names();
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

        return names.label(labels == null ? site.getColumnLabel(column) : labels.get(checked(column) - 1));
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        if (labels == null && origins.isEmpty()) {
            return names.label(site.getColumnName(column));
        }
        Answer.Origin origin = origins.get(column);
        return origin == null || origin.name() == null ? getColumnLabel(column) : origin.name();
    }

    @Override
    public String getTableName(int column) throws SQLException {
        if (labels == null && origins.isEmpty()) {
            return names.translate(site.getTableName(column));
        }
        Answer.Origin origin = origins.get(checked(column));
        return origin == null ? "" : origin.table();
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
        Answer.Origin origin = origins.get(column);
        return origin != null && origin.typeName() != null
                ? origin.typeName()
                : site.getColumnTypeName(checked(column));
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
