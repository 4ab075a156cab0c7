package dev.atoll.exec.write.apply;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.TableName;
import dev.atoll.error.FailoverErrors;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Foreign keys that a site enforces against a stale copy of the parent, because the child is current there and the
 * parent is not. That stays sound for as long as no parent goes away, which the site would not hear of.
 */
final class StrandedKeys {
    private StrandedKeys() {}

    /** A site at which the key is stranded, or another that its cascade leads to. */
    static Optional<String> site(Catalog catalog, Link link) {
        return site(catalog, link, new HashSet<>());
    }

    private static Optional<String> site(Catalog catalog, Link link, Set<TableName> emptied) {
        if (!link.local()) {
            return Optional.empty();
        }
        List<Fragment> parents = link.parent().layout().rowFragments();
        List<Fragment> children = link.child().layout().fragments();
        for (int n = 0; n < children.size(); n++) {
            Fragment parent = parents.get(parents.size() == 1 ? 0 : n);
            for (Copy copy : children.get(n).copies()) {
                if (copy.current() && parent.copyAt(copy.site()).isEmpty()) {
                    return Optional.of(copy.site());
                }
            }
        }
        if (link.onDelete() != ForeignKey.Action.CASCADE
                || !emptied.add(link.child().name())) {
            return Optional.empty();
        }
        return catalog.tables().values().stream()
                .flatMap(below -> below.foreignKeys().stream()
                        .filter(key -> key.parent().equals(link.child().name()))
                        .map(key -> Link.of(catalog, below, key)))
                .flatMap(next -> site(catalog, next, emptied).stream())
                .findFirst();
    }

    static void refuse(Catalog catalog, Link link) throws SQLException {
        Optional<String> site = site(catalog, link);
        if (site.isPresent()) {
            throw FailoverErrors.strandedChildren(link.parent().name(), site.get());
        }
    }
}
