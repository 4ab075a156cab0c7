package dev.atoll.exec;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Placement;
import dev.atoll.dialect.Dialect;
import dev.atoll.site.Settings;
import dev.atoll.site.SitePools;
import dev.atoll.transaction.Coordinator;

/** All that one execution of a statement works with. */
public record Context(
        Catalog catalog,
        Placement placement,
        Coordinator coordinator,
        SitePools pools,
        Statistics statistics,
        Settings settings,
        Cancellation cancellation) {

    public Dialect dialect() {
        return Dialect.of(catalog.dialect());
    }
}
