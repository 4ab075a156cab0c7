package dev.atoll.catalog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One immutable version of all that Atoll knows about a database.
 *
 * @param databaseId random; tells this database's xids and sites from another's
 * @param version 0 for an ordinary database, at which Atoll has stored nothing
 * @param rules the text of each {@code WHEN CREATED} layout
 * @param intents by id, the schema and layout changes that have begun, in a form that any instance can finish or undo
 * @param outages by site, the last time that it was declared lost
 */
public record Catalog(
        String databaseId,
        long version,
        Dbms dialect,
        Map<String, Site> sites,
        Map<TableName, Table> tables,
        Map<TableName, View> views,
        Map<TableName, String> rules,
        Map<String, String> intents,
        Map<String, Outage> outages,
        Map<String, Publication> publications) {

    /** A database that has never lost a site, and publishes nothing. */
    public Catalog(
            String databaseId,
            long version,
            Dbms dialect,
            Map<String, Site> sites,
            Map<TableName, Table> tables,
            Map<TableName, View> views,
            Map<TableName, String> rules,
            Map<String, String> intents) {
        this(databaseId, version, dialect, sites, tables, views, rules, intents, Map.of(), Map.of());
    }

    /** An ordinary database: version 0, with one site and nothing distributed. */
    public static Catalog ordinary(String databaseId, Site home) {
        return new Catalog(
                databaseId, 0, home.dbms(), Map.of(home.name(), home), Map.of(), Map.of(), Map.of(), Map.of());
    }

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

    /** Whether a failover from the site has begun, and is waiting for the leases to run out. */
    public boolean isBeingLost(String site) {
        Outage outage = outages.get(site);
        return outage != null && outage.pending();
    }

    /** Whether the site is being declared lost, or was after that version. */
    public boolean lostSince(String site, long earlier) {
        Outage outage = outages.get(site);
        return outage != null && (outage.pending() || outage.version() > earlier);
    }

    public Catalog withVersion(long version) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    /** Adds the site, or replaces the one of its name. The other {@code with} methods do the same. */
    public Catalog withSite(Site site) {
        return withSites(put(sites, site.name(), site));
    }

    public Catalog withoutSite(String name) {
        return withSites(remove(sites, name));
    }

    public Catalog withTable(Table table) {
        return withTables(put(tables, table.name(), table));
    }

    public Catalog withoutTable(TableName name) {
        return withTables(remove(tables, name));
    }

    public Catalog withView(View view) {
        return withViews(put(views, view.name(), view));
    }

    public Catalog withoutView(TableName name) {
        return withViews(remove(views, name));
    }

    public Catalog withRule(TableName table, String layout) {
        return withRules(put(rules, table, layout));
    }

    public Catalog withoutRule(TableName table) {
        return withRules(remove(rules, table));
    }

    public Catalog withIntent(String id, String intent) {
        return withIntents(put(intents, id, intent));
    }

    public Catalog withoutIntent(String id) {
        return withIntents(remove(intents, id));
    }

    public Catalog withOutage(String site, Outage outage) {
        return new Catalog(
                databaseId,
                version,
                dialect,
                sites,
                tables,
                views,
                rules,
                intents,
                put(outages, site, outage),
                publications);
    }

    public Catalog withPublication(Publication publication) {
        return withPublications(put(publications, publication.name(), publication));
    }

    public Catalog withoutPublication(String name) {
        return withPublications(remove(publications, name));
    }

    /** Shallow, so that a catalog is a cheap key. */
    @Override
    public int hashCode() {
        return databaseId.hashCode() * 31 + Long.hashCode(version);
    }

    private Catalog withSites(Map<String, Site> sites) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private Catalog withTables(Map<TableName, Table> tables) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private Catalog withViews(Map<TableName, View> views) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private Catalog withRules(Map<TableName, String> rules) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private Catalog withIntents(Map<String, String> intents) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private Catalog withPublications(Map<String, Publication> publications) {
        return new Catalog(databaseId, version, dialect, sites, tables, views, rules, intents, outages, publications);
    }

    private static <K, V> Map<K, V> put(Map<K, V> map, K key, V value) {
        Map<K, V> copy = new LinkedHashMap<>(map);
        copy.put(key, value);
        return Collections.unmodifiableMap(copy);
    }

    private static <K, V> Map<K, V> remove(Map<K, V> map, K key) {
        Map<K, V> copy = new LinkedHashMap<>(map);
        copy.remove(key);
        return Collections.unmodifiableMap(copy);
    }
}
