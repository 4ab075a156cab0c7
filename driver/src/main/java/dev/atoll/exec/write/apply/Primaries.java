package dev.atoll.exec.write.apply;

import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.SiteTable;
import dev.atoll.site.Parallel;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.Coordinator;
import dev.atoll.transaction.ReadScope;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works at the primary copies of some fragments, within the statement's transaction. */
public final class Primaries {
    /** Work on one fragment. */
    public interface Visit {
        void run(Fragment fragment, SiteTable target) throws SQLException;
    }

    private Primaries() {}

    /** Visits the fragments' primary copies, the sites in parallel. */
    public static void visit(Context context, Table table, Collection<Fragment> fragments, Access access, Visit visit)
            throws SQLException {
        Map<String, List<Fragment>> bySite = fragments.stream()
                .collect(Collectors.groupingBy(fragment -> fragment.primary().site()));
        Parallel.forEach(List.copyOf(bySite.values()), atSite -> {
            for (Fragment fragment : atSite) {
                SiteTable.at(context, table, fragment.primary(), access, target -> {
                    visit.run(fragment, target);
                    return true;
                });
            }
        });
    }

    /** Repeats a read until it has seen all or none of every transaction. Locks that it took on the way do no harm. */
    static <T> T consistently(Context context, Set<Fragment> fragments, Set<String> alsoAt, Coordinator.Work<T> read)
            throws SQLException {
        Set<Site> sites = Stream.concat(
                        alsoAt.stream(),
                        fragments.stream().map(fragment -> fragment.primary().site()))
                .map(context.catalog()::site)
                .collect(Collectors.toSet());
        if (sites.size() < 2 || fragments.isEmpty()) {
            return read.run();
        }
        while (true) {
            try (ReadScope scope = context.coordinator().readLocking(sites)) {
                T result = read.run();
                if (scope.validate()) {
                    return result;
                }
            }
            context.cancellation().check();
        }
    }
}
