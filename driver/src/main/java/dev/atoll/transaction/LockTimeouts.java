package dev.atoll.transaction;

import dev.atoll.site.Setting;
import java.sql.SQLException;
import java.time.Duration;

/** How long statements wait for a lock, where the site's own limit will not do. */
final class LockTimeouts {
    /** H2's own limit of two seconds would fail waits that the other dialects sit out. This is MySQL's. */
    private static final Duration FOREIGN = Duration.ofSeconds(50);

    private static final Duration IN_DOUBT = Duration.ofMillis(800);

    private LockTimeouts() {}

    /** Where deadlocks cannot be seen, only a time-out ends one that crosses sites. */
    static void apply(Transactions instance, Link link, boolean crossesSites) throws SQLException {
        SiteState site = link.state();
        if (crossesSites && !site.seesWaits() && site.stuck().isEmpty()) {
            link.limitLockWaits(instance.pools().settings().get(Setting.LOCK_TIMEOUT));
        } else if (site.hasUnstoppableWaits()) {
            link.limitLockWaits(IN_DOUBT);
        } else {
            boolean foreign = !link.syntax().cancelsWaits()
                    && link.site().dbms() != instance.catalog().dialect();
            link.limitLockWaits(foreign ? FOREIGN : null);
        }
    }

    /** Whether a lock time-out on the link is the one that stands in for deadlock detection. */
    static boolean meansDeadlock(Transaction transaction, Link link) {
        return transaction.branches().size() > 1
                && link.state().isBlind()
                && link.state().stuck().isEmpty();
    }
}
