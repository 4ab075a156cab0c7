package dev.atoll.sql;

import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import java.util.List;

/**
 * Converts between three spellings of a table's name at one site: the site's own, which always has a schema; the
 * catalog's, in which the default schema is empty; and SQL text.
 */
public record SiteNames(Dialect dialect, String defaultSchema) {
    public TableName global(TableName local) {
        return local.schema().equals(defaultSchema) ? new TableName("", local.name()) : local;
    }

    public TableName local(TableName global) {
        return global.schema().isEmpty() ? new TableName(defaultSchema, global.name()) : global;
    }

    public TableName parse(String sql) {
        List<String> parts = Lexer.tokenize(sql, dialect).stream()
                .filter(Token::isName)
                .map(token -> token.name(dialect))
                .toList();
        return local(of(parts));
    }

    /** Text that means this table whatever the session's search path. */
    public String sql(TableName global) {
        return qualified(global.schema(), dialect.quote(global.name()));
    }

    /** As {@link #sql}, for a name that is SQL text already. */
    public String qualified(String schema, String name) {
        if (schema.isEmpty() && !dialect.schema().qualifiesNames()) {
            return name;
        }
        return dialect.quote(schema.isEmpty() ? defaultSchema : schema) + "." + name;
    }

    /** The last two parts of a name; the schema is empty if there is only one. */
    public static TableName of(List<String> parts) {
        int last = parts.size() - 1;
        return new TableName(last == 0 ? "" : parts.get(last - 1), parts.get(last));
    }
}
