package dev.atoll.admin;

import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Lexer;
import dev.atoll.sql.Token;
import java.util.List;

/**
 * Converts between three spellings of a table's name at one site: the site's own, which always has a schema; the
 * catalog's, in which the default schema is empty; and SQL text.
 */
record SiteNames(Dialect dialect, String defaultSchema) {
    TableName global(TableName local) {
        return local.schema().equals(defaultSchema) ? new TableName("", local.name()) : local;
    }

    TableName local(TableName global) {
        return global.schema().isEmpty() ? new TableName(defaultSchema, global.name()) : global;
    }

    TableName parse(String sql) {
        List<String> parts = Lexer.tokenize(sql, dialect).stream()
                .filter(Token::isName)
                .map(token -> token.name(dialect))
                .toList();
        return local(of(parts));
    }

    /** Text that means this table whatever the session's search path. */
    String sql(TableName global) {
        return qualified(global.schema(), dialect.quote(global.name()));
    }

    /** As {@link #sql}, for a name that is SQL text already. */
    String qualified(String schema, String name) {
        if (schema.isEmpty() && !dialect.schema().qualifiesNames()) {
            return name;
        }
        return dialect.quote(schema.isEmpty() ? defaultSchema : schema) + "." + name;
    }

    /** The last two parts of a name; the schema is empty if there is only one. */
    static TableName of(List<String> parts) {
        int last = parts.size() - 1;
        return new TableName(last == 0 ? "" : parts.get(last - 1), parts.get(last));
    }
}
