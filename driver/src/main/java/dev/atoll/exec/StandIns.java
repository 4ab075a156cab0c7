package dev.atoll.exec;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Sql;
import dev.atoll.site.SitePools;
import dev.atoll.sql.Template;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What stands for the shells while {@code home} is down, so that another site of the dialect can describe a query. */
public final class StandIns {
    private StandIns() {}

    /** {@code home} if it is up, or else another site of the dialect that is. */
    public static Site site(Catalog catalog, SitePools pools) {
        Site home = catalog.site(Site.HOME);
        return pools.isUp(home)
                ? home
                : catalog.sites().values().stream()
                        .filter(site -> site.dbms() == home.dbms() && pools.isUp(site))
                        .min(Comparator.comparing(site -> !site.voting()))
                        .orElse(home);
    }

    /** The text over copies at the site; null unless that has one of each table. */
    public static @Nullable String overCopies(Template template, Site site) {
        return template.scans().stream()
                        .allMatch(scan -> copy(scan.table(), site).isPresent())
                ? template.fill(scan -> copy(scan.table(), site).orElseThrow()).text()
                : null;
    }

    /** The name of a current copy at the site that has all of the table's columns. */
    private static Optional<String> copy(Table table, Site site) {
        return table.layout().fragments().stream()
                .filter(fragment -> fragment.columns().size() == table.columns().size())
                .flatMap(fragment -> fragment.copyAt(site.name()).stream())
                .map(Copy::fencedName)
                .findFirst();
    }

    /** A copy if there is one, and otherwise a relation with the table's columns and no rows. */
    static Sql relation(Dialect dialect, Table table, Site site) {
        List<Column> columns = table.columns().stream().filter(Column::visible).toList();
        return copy(table, site)
                .map(Sql::of)
                .orElseGet(() -> dialect.values()
                        .relation(new Rows(
                                columns.stream().map(Column::name).toList(),
                                columns.stream().map(Column::type).toList(),
                                List.of())));
    }
}
