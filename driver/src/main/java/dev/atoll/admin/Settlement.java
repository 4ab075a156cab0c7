package dev.atoll.admin;

import dev.atoll.admin.Intent.Phase;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Site;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends a change, for its owner or in place of one that died. Which way it ends is a single change of phase in the
 * catalog; all else can be repeated, so a crash at any point leaves the next instance the same work or less.
 */
final class Settlement {
    private final Admin admin;
    private final ChangeLock lock;
    private final String id;

    Settlement(Admin admin, ChangeLock lock, String id) {
        this.admin = admin;
        this.lock = lock;
        this.id = id;
    }

    /** Decides the change in its favour. Readers go to the new copies from here on; writers still wait. */
    static Catalog commit(Catalog catalog, String id, Intent intent) throws SQLException {
        return intent.withPhase(Phase.FINISHING).storedIn(intent.decided(catalog), id);
    }

    /** Finishes the change if it was decided, and otherwise undoes it. */
    void settle(Workplace sites) throws SQLException {
        Intent intent = Intent.in(admin.store().current(), id);
        if (intent != null && intent.phase() == Phase.RUNNING) {
            boolean committed = intent.mark() != 0 && lock.decide(sites.home(), intent.mark());
            admin.store().update(catalog -> {
                Intent latest = Intent.in(catalog, id);
                if (latest == null || latest.phase() != Phase.RUNNING) {
                    return catalog;
                }
                return committed
                        ? commit(catalog, id, latest)
                        : latest.withPhase(Phase.UNDOING).storedIn(catalog, id);
            });
            intent = Intent.in(admin.store().current(), id);
        }
        if (intent != null && intent.phase() == Phase.FINISHING) {
            finish(intent, sites);
        } else if (intent != null) {
            undo(intent, sites);
        }
    }

    /** Writers resume only after the old copies have gone, so no outdated reader can miss a write. */
    private void finish(Intent intent, Workplace sites) throws SQLException {
        for (List<Step> stage : intent.finish()) {
            lock.verify();
            sites.run(stage);
        }
        admin.store()
                .update(catalog ->
                        catalog.intents().containsKey(id) ? intent.done(catalog).withoutIntent(id) : catalog);
    }

    /**
     * The old names may return, because they stand for the same rows as before. A site that cannot be reached keeps
     * only its own copies out of use: the intent stays until its steps have run too.
     */
    private void undo(Intent intent, Workplace sites) throws SQLException {
        Map<String, SQLException> failures = new LinkedHashMap<>();
        List<List<Step>> remaining = new ArrayList<>();
        for (int i = intent.undo().size() - 1; i >= 0; i--) {
            lock.verify();
            List<Step> left = new ArrayList<>();
            for (Step step : intent.undo().get(i)) {
                try {
                    if (!failures.containsKey(step.site())) {
                        sites.run(List.of(step));
                        continue;
                    }
                } catch (SQLException error) {
                    failures.put(step.site(), error);
                }
                left.add(step);
            }
            remaining.add(0, left);
        }
        // Writes depend on the shells, so a failure at home keeps the tables frozen.
        if (!failures.containsKey(Site.HOME)) {
            Intent rest = intent.withOnlyUndo(remaining);
            admin.store().update(catalog -> {
                if (!catalog.intents().containsKey(id)) {
                    return catalog;
                }
                Catalog undone = intent.undone(catalog);
                return failures.isEmpty() ? undone.withoutIntent(id) : rest.storedIn(undone, id);
            });
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
    }
}
