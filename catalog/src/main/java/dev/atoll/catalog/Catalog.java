package dev.atoll.catalog;

import java.util.Map;
import java.util.Objects;

/**
 * One immutable version of all that Atoll knows about a database.
 *
 * @param databaseId random; tells this database's xids and sites from another's
 * @param version 0 for an ordinary database, at which Atoll has stored nothing
 * @param rules the text of each {@code WHEN CREATED} layout
 * @param intents by id, the schema and layout changes that have begun, in a form that any instance can finish or undo
 */
public record Catalog(
        String databaseId,
        long version,
        Dbms dialect,
        Map<String, Site> sites,
        Map<TableName, Table> tables,
        Map<TableName, View> views,
        Map<TableName, String> rules,
        Map<String, String> intents) {

    public Site site(String name) {
        return Objects.requireNonNull(sites.get(name), name);
    }

    public Table table(TableName name) {
        return Objects.requireNonNull(tables.get(name), name::toString);
    }

    /** Whether the site runs the dialect's DBMS, and so can evaluate anything that the user writes. */
    public boolean speaksDialect(String site) {
        return site(site).dbms() == dialect;
    }
}
