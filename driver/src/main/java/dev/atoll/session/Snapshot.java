package dev.atoll.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Site;
import dev.atoll.sql.Statements;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** One version of the catalog, with all that has been worked out from it. */
final class Snapshot {
    /** The characters of SQL whose paths are kept; a short statement counts for more, by its fixed costs. */
    private static final int CACHED_CHARACTERS = 2_000_000;

    private static final int FIXED_COST = 256;

    private final Catalog catalog;
    private final Placement placement;
    private final Set<String> tableNames = new HashSet<>();
    private final GlobalNames names;
    private final Cache<String, Path> paths = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARACTERS)
            .<String, Path>weigher((text, path) -> FIXED_COST + text.length())
            .executor(Runnable::run)
            .build();

    Snapshot(Catalog catalog, Placement placement) {
        this.catalog = catalog;
        this.placement = placement;
        names = GlobalNames.of(catalog);
        names.shells().keySet().forEach(name -> tableNames.add(name.name().toLowerCase(Locale.ROOT)));
    }

    Catalog catalog() {
        return catalog;
    }

    Placement placement() {
        return placement;
    }

    GlobalNames names() {
        return names;
    }

    Cache<String, Path> paths() {
        return paths;
    }

    Site home() {
        return catalog.site(Site.HOME);
    }

    boolean isOrdinary() {
        return catalog.version() == 0;
    }

    /** Whether the name, in any case and schema, is that of a global table or view. */
    boolean mayBeGlobal(String name) {
        return tableNames.contains(name.toLowerCase(Locale.ROOT));
    }

    boolean mayNameGlobal(Statements.Summary summary) {
        return !tableNames.isEmpty() && summary.names().stream().anyMatch(this::mayBeGlobal);
    }
}
