package dev.atoll.transaction;

import dev.atoll.error.SiteDownException;
import dev.atoll.error.TransactionErrors;
import dev.atoll.site.Parallel;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles the branches that coordinators have left prepared. Every instance does, and all reach the same outcome. */
final class Recovery {
    static final Duration PERIOD = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** A branch that stays undecided for this long is taken for the remains of a crash. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(2_400);

    private static final Duration FINISH_PATIENCE = Duration.ofSeconds(2);

    private record Prepared(SiteState site, TransactionId id) {
        String name() {
            return id.branchAt(site);
        }
    }

    private final Transactions instance;
    private final Decisions decisions;
    private final Map<Prepared, Long> firstSeen = new ConcurrentHashMap<>();

    /** Those whose outcome cannot be learnt at present. */
    private final Set<Prepared> stuck = ConcurrentHashMap.newKeySet();

    private final Set<SiteState> scanning = ConcurrentHashMap.newKeySet();
    private final Set<Prepared> settling = ConcurrentHashMap.newKeySet();

    Recovery(Transactions instance, Decisions decisions) {
        this.instance = instance;
        this.decisions = decisions;
    }

    /** Looks at every site. Each site and each branch has its own thread, so that one that hangs delays no other. */
    void poll() {
        List<SiteState> sites = instance.sites();
        firstSeen.keySet().removeIf(branch -> !sites.contains(branch.site()));
        for (SiteState site : sites.size() > 1 ? sites : List.<SiteState>of()) {
            if (site.isUp()) {
                once(scanning, site, unused -> {
                    long now = System.nanoTime();
                    for (Prepared branch : list(site)) {
                        long age = now - firstSeen.getOrDefault(branch, now);
                        if (age > 0 && !instance.slots().isTaken(branch.id().slot())) {
                            once(settling, branch, key -> settle(branch, age > GRACE_NANOS));
                        }
                    }
                });
            }
        }
    }

    private static <T> void once(Set<T> running, T key, Parallel.Action<T> work) {
        if (running.add(key)) {
            Parallel.start(() -> {
                try {
                    work.run(key);
                } catch (SQLException | RuntimeException e) {
                    LOG.debug("Recovery will try again", e);
                } finally {
                    running.remove(key);
                }
            });
        }
    }

    private List<Prepared> list(SiteState site) throws SQLException {
        List<Prepared> branches = site.prepared().stream()
                .flatMap(name -> TransactionId.ofBranch(name, instance.databaseTag(), site).stream())
                .map(id -> new Prepared(site, id))
                .toList();
        firstSeen.keySet().removeIf(branch -> branch.site().equals(site) && !branches.contains(branch));
        branches.forEach(branch -> firstSeen.putIfAbsent(branch, System.nanoTime()));
        publishStuck(site);
        return branches;
    }

    private List<Prepared> listAll() {
        List<Prepared> all = Collections.synchronizedList(new ArrayList<>());
        Parallel.each(instance.sites(), site -> {
            try {
                all.addAll(list(site));
            } catch (SQLException e) {
                LOG.debug("Cannot list the branches at site {}", site.name(), e);
            }
        });
        return List.copyOf(all);
    }

    private void settle(Prepared branch, boolean overdue) throws SQLException {
        Optional<Boolean> outcome = overdue
                ? decisions.force(branch.id())
                : Optional.of(true).filter(commit -> decisions.isProven(branch.id()));
        if (outcome.isPresent()) {
            try {
                finish(branch, outcome.get());
            } catch (SQLException e) {
                if (stuck.add(branch)) {
                    LOG.warn(
                            "Cannot settle branch {} at site {}",
                            branch.id(),
                            branch.site().name(),
                            e);
                }
            }
        } else if (decisions
                .commitPoint(branch.id())
                .filter(instance::isGenuine)
                .isEmpty()) {
            stuck.add(branch);
        } else {
            stuck.remove(branch);
        }
        publishStuck(branch.site());
    }

    private void finish(Prepared branch, boolean commit) throws SQLException {
        finish(branch.site(), branch.name(), commit);
        firstSeen.remove(branch);
        publishStuck(branch.site());
        LOG.info(
                "{} branch {} at site {}",
                commit ? "Committed" : "Rolled back",
                branch.id(),
                branch.site().name());
    }

    /** Returns once the branch is no longer prepared, whoever finished it. */
    static void finish(SiteState site, String name, boolean commit) throws SQLException {
        Pause pause = new Pause(FINISH_PATIENCE);
        SQLException failure;
        do {
            try (Connection connection = site.borrow();
                    Statement statement = connection.createStatement()) {
                site.commitLock().inTurn(() -> {
                    if (site.syntax().prepared(connection).contains(name)) {
                        site.syntax().finish(statement, name, commit);
                    }
                });
                site.unfinished().remove(name);
                return;
            } catch (SiteDownException e) {
                throw e;
            } catch (SQLException e) {
                // Another session is finishing it, or this connection had broken.
                failure = e;
            }
        } while (pause.next());
        throw TransactionErrors.stillPrepared(site.name(), name, failure);
    }

    /** Commits what this instance has acknowledged but could not finish, so that its next statement there sees it. */
    static void finishAcknowledged(SiteState site) throws SQLException {
        for (String name : site.unfinished()) {
            finish(site, name, true);
        }
    }

    /** Commits every branch whose commit is proven, without waiting for the next poll. */
    void finishProven() {
        for (Prepared branch : listAll()) {
            try {
                settle(branch, false);
            } catch (SQLException e) {
                LOG.debug("Recovery will try again", e);
            }
        }
    }

    /**
     * Makes two sites' markers agree where they never would: after an operator's decision that went against the commit
     * point's, or after a site was restored from a backup. Readers would otherwise wait for ever.
     */
    void acceptLoss(Markers.Lag lag) throws SQLException {
        // The transaction was prepared behind before it showed ahead. If it is neither prepared nor committed, it is
        // lost.
        for (SiteState site : List.of(lag.behind(), lag.ahead())) {
            site.requireRecoverable();
            long now = System.nanoTime();
            for (Prepared branch : list(site)) {
                if (branch.id().slot() == lag.slot() || firstSeen.getOrDefault(branch, now) < now) {
                    return;
                }
            }
        }
        Markers behind = MarkerTable.read(lag.behind());
        if (!Markers.lags(Map.of(lag.behind(), behind, lag.ahead(), MarkerTable.read(lag.ahead())))
                .contains(lag)) {
            return;
        }
        LOG.error(
                "Site {} lacks transactions that committed at site {}; check the data with VERIFY TABLE",
                lag.behind().name(),
                lag.ahead().name());
        lag.behind().execute(MarkerTable.catchUp(lag, behind.row(lag.slot())));
    }

    private synchronized void publishStuck(SiteState site) {
        stuck.retainAll(firstSeen.keySet());
        site.setStuck(stuck.stream()
                .filter(branch -> branch.site().equals(site))
                .map(branch -> branch.id().toString())
                .toList());
    }

    /** Leaves out the branches of commits that are simply under way, by looking twice. */
    List<InDoubt> inDoubt() {
        List<Prepared> before = listAll();
        if (before.isEmpty()) {
            return List.of();
        }
        Pause pause = new Pause(Duration.ofMillis(200));
        List<Prepared> lasting = new ArrayList<>(before);
        while (!lasting.isEmpty() && pause.next()) {
            lasting.retainAll(listAll());
        }
        long now = System.nanoTime();
        return lasting.stream()
                .map(branch -> new InDoubt(
                        branch.id().toString(),
                        branch.site().name(),
                        TimeUnit.NANOSECONDS.toSeconds(now - firstSeen.getOrDefault(branch, now)),
                        decisions.commitPoint(branch.id()).map(SiteState::name).orElse("an operator")))
                .sorted(Comparator.comparing(InDoubt::xid).thenComparing(InDoubt::site))
                .toList();
    }

    /** The operator's decision, which counts only where the real one cannot be learnt. */
    void decide(String xid, boolean commit) throws SQLException {
        List<Prepared> branches = listAll().stream()
                .filter(branch -> branch.id().toString().equals(xid))
                .toList();
        if (branches.isEmpty()) {
            throw TransactionErrors.notInDoubt(xid);
        }
        TransactionId id = branches.get(0).id();
        Optional<Boolean> known = decisions.insist(id);
        if (known.isEmpty()
                && decisions.commitPoint(id).filter(instance::isGenuine).isPresent()) {
            throw TransactionErrors.stillPrepared(branches.get(0).site().name(), xid, null);
        }
        boolean outcome = known.orElse(commit);
        for (Prepared branch : branches) {
            finish(branch, outcome);
        }
        if (outcome != commit) {
            throw TransactionErrors.decidedOtherwise(xid, outcome);
        }
    }
}
