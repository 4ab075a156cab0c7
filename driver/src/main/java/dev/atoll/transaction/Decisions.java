package dev.atoll.transaction;

import dev.atoll.dialect.OuterXid;
import dev.atoll.dialect.TransactionSyntax;
import dev.atoll.site.CommitLock;
import dev.atoll.site.Parallel;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Finds out whether a transaction in doubt has committed. Never guesses. */
final class Decisions {
    /** How long a coordinator that lost a reply tries to learn the outcome. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /** How long a fence waits before it looks at who is in its way. */
    private static final Duration STALL = Duration.ofMillis(400);

    private final Transactions instance;

    Decisions(Transactions instance) {
        this.instance = instance;
    }

    Optional<SiteState> commitPoint(TransactionId id) {
        return instance.sites().stream()
                .filter(site -> site.tag().equals(id.commitPoint()))
                .findFirst();
    }

    /**
     * Whether a marker proves the commit. One at any site does: a branch commits only after the decision, and a slot
     * goes on to its next transaction only after a commit.
     */
    boolean isProven(TransactionId id) {
        Optional<SiteState> point = commitPoint(id).filter(instance::isGenuine);
        if (point.isPresent()) {
            try {
                return shows(point.get(), id);
            } catch (SQLException ignored) {
                // The other sites may know.
            }
        }
        for (SiteState site : instance.sites()) {
            try {
                if (site.isUp() && shows(site, id)) {
                    return true;
                }
            } catch (SQLException ignored) {
                // A site that does not answer proves nothing.
            }
        }
        return false;
    }

    private static boolean shows(SiteState site, TransactionId id) throws SQLException {
        return MarkerTable.read(site).row(id.slot()).sequence() >= id.sequence();
    }

    /** The outcome, which is a rollback from now on if it was still open. Empty if the commit point cannot say. */
    Optional<Boolean> force(TransactionId id) {
        if (isProven(id)) {
            return Optional.of(true);
        }
        Optional<SiteState> point = commitPoint(id);
        try {
            return point.isPresent() && instance.isGenuine(point.get())
                    ? Optional.of(fence(point.get(), id))
                    : Optional.empty();
        } catch (SQLException e) {
            return Optional.empty();
        }
    }

    /** As {@link #force}, but tries for a few seconds while the commit point answers at all. */
    Optional<Boolean> insist(TransactionId id) {
        Pause pause = new Pause(PATIENCE);
        Optional<Boolean> outcome = force(id);
        while (outcome.isEmpty() && commitPoint(id).filter(SiteState::isUp).isPresent() && pause.next()) {
            outcome = force(id);
        }
        return outcome;
    }

    /**
     * A coordinator that stalls after writing its marker would block the fence for as long as its connection lasts.
     * Closing that session is safe: it has either committed, which the fence then sees, or it rolls back.
     */
    private static boolean fence(SiteState site, TransactionId id) throws SQLException {
        CountDownLatch done = new CountDownLatch(1);
        try (Connection connection = site.borrow()) {
            long session = site.syntax().sessionId(connection);
            Parallel.start(() -> {
                try {
                    if (!done.await(STALL.toMillis(), TimeUnit.MILLISECONDS) && !awaitsOuter(site)) {
                        for (TransactionSyntax.Wait wait : site.waits()) {
                            if (wait.waiter() == session && wait.blocker() != 0 && done.getCount() > 0) {
                                site.execute(site.syntax().terminate(wait.blocker()));
                            }
                        }
                    }
                } catch (SQLException | InterruptedException ignored) {
                    // Without the right to do it, the fence waits until the site drops that session.
                }
            });
            try {
                CommitLock lock = site.commitLock();
                connection.setAutoCommit(!lock.isNeeded());
                boolean committed = MarkerTable.fence(site, connection, id);
                if (lock.isNeeded()) {
                    lock.inTurn(connection::commit);
                }
                return committed;
            } finally {
                done.countDown();
            }
        }
    }

    /** Whether the site has a branch that only an outer transaction manager may finish. */
    static boolean awaitsOuter(SiteState site) throws SQLException {
        return site.prepared().stream().anyMatch(name -> OuterXid.parse(name).isPresent());
    }
}
