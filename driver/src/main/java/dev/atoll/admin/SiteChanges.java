package dev.atoll.admin;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dictionary;
import dev.atoll.error.Errors;
import dev.atoll.error.LayoutErrors;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.keys.KeyBlocks;
import dev.atoll.site.Setting;
import dev.atoll.site.SiteUrls;
import dev.atoll.sql.Command;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Adds and removes sites. */
final class SiteChanges {
    private SiteChanges() {}

    static void create(Admin admin, Command.CreateSite command) throws SQLException {
        if (!admin.pools().settings().get(Setting.ADMIN)) {
            throw LayoutErrors.needsAdmin("CREATE SITE");
        }
        Dbms dbms = SiteUrls.check(command.url());
        if (admin.store().current().sites().containsKey(command.site())) {
            if (command.ifNotExists()) {
                return;
            }
            throw LayoutErrors.siteExists(command.site());
        }
        Catalog catalog = admin.store().addSite(new Site(command.site(), command.url(), dbms, command.voting(), ""));
        // The applications' own accounts may not be allowed to create these tables when they first need them.
        for (Site site : List.of(catalog.site(command.site()), admin.pools().entry())) {
            admin.transactions().prepareSite(site);
            try (Connection side = admin.pools().borrow(site)) {
                KeyBlocks.prepareSite(side, admin.pools().dialect(site));
            }
        }
    }

    static void drop(SchemaChanges changes, Admin admin, Context context, Command.DropSite command)
            throws SQLException {
        String site = command.site();
        Catalog catalog = admin.store().current();
        if (!catalog.sites().containsKey(site)) {
            if (command.ifExists()) {
                return;
            }
            throw LayoutErrors.unknownSite(site, catalog.sites().keySet());
        } else if (site.equals(Site.HOME)) {
            throw LayoutErrors.siteInUse(site, "it holds the plain tables and the definitions of the others");
        }
        if (admin.transactions().inDoubt().stream()
                .anyMatch(branch ->
                        branch.site().equals(site) || branch.waitsFor().equals(site))) {
            throw LayoutErrors.siteInUse(site, "transactions in doubt depend on it; see SHOW TRANSACTIONS");
        } else if (catalog.tables().values().stream().anyMatch(table -> hasCopyAt(table, site))) {
            changes.change(context, false, change -> dropCopies(change, site));
        }
        if (changes.pending() != null) {
            throw Errors.unsupported(
                    "DROP SITE in a transaction that changes distributed tables", "commit, and run it again");
        }
        // No change may put copies there meanwhile. One that is unfinished may be waiting for this very site.
        try (ChangeLock lock = admin.acquire(context)) {
            lock.verify();
            if (admin.store().refresh().tables().values().stream().anyMatch(table -> hasCopyAt(table, site))) {
                throw LayoutErrors.siteInUse(site, "a table has just been distributed to it; try again");
            }
            admin.store().dropSite(site);
        }
        clear(admin, catalog.site(site));
        admin.recover();
    }

    private static void clear(Admin admin, Site site) throws SQLException {
        if (admin.pools().probe(site)) {
            admin.transactions().clearSite(site);
            try (Connection side = admin.pools().borrow(site)) {
                KeyBlocks.clearSite(side);
                Dictionary.execute(side, "DROP TABLE IF EXISTS " + ChangeLock.TABLE);
            }
        }
        admin.pools().forget(site);
    }

    /** Takes the site's copies out of their fragments. Where it had the primary, the next copy becomes that. */
    private static void dropCopies(Change change, String site) throws SQLException {
        List<Table> tables = change.catalog().tables().values().stream()
                .filter(table -> hasCopyAt(table, site))
                .toList();
        for (Table table : tables) {
            for (Fragment fragment : Tables.fragments(table)) {
                if (fragment.copies().stream()
                        .noneMatch(copy -> copy.current() && !copy.site().equals(site))) {
                    throw LayoutErrors.siteInUse(
                            site,
                            "it holds the only copy of fragment %s of %s; DISTRIBUTE that table without it first"
                                    .formatted(fragment.name(), table.name()));
                }
            }
        }
        List<TableName> names = tables.stream().map(Table::name).toList();
        // Outdated writers need every copy, so retiring the names of the others is enough to stop them.
        if (!change.admin().pools().probe(change.catalog().site(site))) {
            tables.forEach(table -> change.update(change.catalog().withTable(without(table, site))));
        }
        change.freeze(names, List.of(), List.of());
        List<Step> drops = new ArrayList<>();
        for (TableName name : names) {
            Table frozen = change.catalog().table(name);
            Tables.copies(frozen).stream()
                    .filter(copy -> copy.site().equals(site))
                    .forEach(copy -> drops.addAll(Relayout.dropping(copy)));
            change.put(without(frozen, site));
        }
        change.onFinish(drops);
    }

    private static Table without(Table table, String site) {
        return Tables.withFragments(
                table,
                fragment -> fragment.withCopies(fragment.copies().stream()
                        .filter(copy -> !copy.site().equals(site))
                        .toList()));
    }

    private static boolean hasCopyAt(Table table, String site) {
        return Tables.copies(table).stream().anyMatch(copy -> copy.site().equals(site));
    }
}
