package dev.atoll.transaction;

import dev.atoll.dialect.TransactionSyntax;
import dev.atoll.error.TransactionErrors;
import dev.atoll.site.Parallel;
import dev.atoll.site.Setting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the waits that no site would: deadlocks across sites, and waits for a branch that is stuck in doubt. It touches
 * no site until a statement that could be in either has been running for a tick.
 */
final class Watchdog {
    static final Duration TICK = Duration.ofMillis(100);

    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    /** A statement that was found running and not waiting is looked at only every so many ticks. */
    private static final int IDLE_TICKS = 4;

    /** Long enough for an ordinary commit, which also looks like a prepared branch, to have passed. */
    private static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Makes a transaction whose wait cannot be cancelled the last choice for a victim. */
    private static final long HARD_TO_STOP = 1L << 50;

    /** A statement that has had its link since the last tick or longer. */
    private static final class Suspect {
        final Coordinator coordinator;
        final Link link;
        final int use;
        final long sinceNanos = System.nanoTime();
        int ticks;
        boolean blocked;
        long behindCommitNanos;

        Suspect(Coordinator coordinator, Link link) {
            this.coordinator = coordinator;
            this.link = link;
            use = link.uses();
        }

        /** Null unless it has several branches, and so could be in a deadlock that no site sees. */
        @Nullable
        Transaction transaction() {
            Transaction current = coordinator.current();
            return current != null && current.branches().size() > 1 && !current.isEnding() ? current : null;
        }

        boolean isCurrent() {
            return link.users() > 0 && link.uses() == use;
        }
    }

    private final Transactions instance;
    private final long id = WaiterTable.newInstanceId();
    private final Map<Link, Suspect> suspects = new HashMap<>();
    private final Map<SiteState, WaiterTable> tables = new ConcurrentHashMap<>();
    private Map<Set<WaitGraph.Node>, Long> cyclesSeen = Map.of();

    Watchdog(Transactions instance) {
        this.instance = instance;
    }

    synchronized void tick() {
        List<Suspect> due = findSuspects();
        if (due.isEmpty() && tables.values().stream().noneMatch(WaiterTable::isPublished)) {
            return;
        }
        Map<SiteState, List<TransactionSyntax.Wait>> waits = new ConcurrentHashMap<>();
        readWaits(due.stream().map(suspect -> suspect.link.state()).distinct().toList(), waits);
        Map<Transaction, List<Suspect>> blocked = new HashMap<>();
        for (Suspect suspect : due) {
            inspect(suspect, waits.getOrDefault(suspect.link.state(), List.of()));
            Transaction transaction = suspect.transaction();
            if (suspect.blocked && transaction != null) {
                blocked.computeIfAbsent(transaction, key -> new ArrayList<>()).add(suspect);
            }
        }
        breakDeadlocks(blocked, waits);
    }

    private List<Suspect> findSuspects() {
        suspects.values().removeIf(suspect -> !suspect.isCurrent());
        List<Suspect> due = new ArrayList<>();
        for (Coordinator coordinator : instance.coordinators()) {
            for (Link link : coordinator.links().all()) {
                if (link.users() > 0) {
                    Suspect suspect = suspects.computeIfAbsent(link, key -> new Suspect(coordinator, link));
                    boolean atRisk = suspect.transaction() != null
                            || !link.state().stuck().isEmpty();
                    int ticks = suspect.ticks++;
                    if (atRisk && ticks > 0 && (suspect.blocked || ticks % IDLE_TICKS == 1)) {
                        due.add(suspect);
                    }
                }
            }
        }
        return due;
    }

    private static void readWaits(List<SiteState> sites, Map<SiteState, List<TransactionSyntax.Wait>> into) {
        atEach(sites, site -> {
            if (!into.containsKey(site) && site.seesWaits()) {
                into.put(site, site.waits());
            }
        });
    }

    private static void inspect(Suspect suspect, List<TransactionSyntax.Wait> waits) {
        List<TransactionSyntax.Wait> own = waits.stream()
                .filter(wait -> wait.waiter() == suspect.link.session())
                .toList();
        suspect.blocked = !own.isEmpty();
        SiteState site = suspect.link.state();
        long now = System.nanoTime();
        if (site.stuck().isEmpty() || own.stream().noneMatch(TransactionSyntax.Wait::blockerIsCommitting)) {
            suspect.behindCommitNanos = 0;
        } else if (suspect.behindCommitNanos == 0) {
            suspect.behindCommitNanos = now;
        } else if (now - suspect.behindCommitNanos > STUCK_NANOS && suspect.isCurrent()) {
            suspect.coordinator
                    .statement()
                    .interrupt(suspect.link, TransactionErrors.blockedByInDoubt(site.name(), site.stuck()));
        }
    }

    /** Every member of a deadlock is blocked, so each instance needs to publish only its blocked transactions. */
    private void breakDeadlocks(
            Map<Transaction, List<Suspect>> blocked, Map<SiteState, List<TransactionSyntax.Wait>> waits) {
        Map<Transaction, WaitGraph.Node> nodes = new HashMap<>();
        blocked.forEach((transaction, waiting) -> nodes.put(transaction, node(transaction, waiting)));
        List<SiteState> sites = instance.sites();
        tables.keySet().retainAll(sites);
        Map<SiteState, Map<Long, WaitGraph.Node>> owners = new ConcurrentHashMap<>();
        Set<SiteState> heard = ConcurrentHashMap.newKeySet();
        atEach(sites, site -> {
            WaiterTable table = tables.computeIfAbsent(site, key -> new WaiterTable(id, site));
            Map<Long, WaitGraph.Node> own = sessionsAt(site, nodes);
            owners.put(site, own);
            if (!own.isEmpty() || table.isPublished()) {
                table.publish(own);
            }
            if (!nodes.isEmpty()) {
                table.read().forEach(own::putIfAbsent);
            }
            heard.add(site);
        });
        WaitGraph graph = new WaitGraph();
        if (!nodes.isEmpty()) {
            readWaits(sites, waits);
            waits.forEach((site, list) -> graph.add(site.name(), list, owners.getOrDefault(site, Map.of())));
        }
        Map<Set<WaitGraph.Node>, Long> cycles = new HashMap<>();
        nodes.forEach((transaction, node) -> {
            List<Suspect> waiting = Objects.requireNonNull(blocked.get(transaction));
            Set<WaitGraph.Node> cycle = graph.cycleLostBy(node);
            if (!cycle.isEmpty()) {
                cycles.put(cycle, cyclesSeen.getOrDefault(cycle, System.nanoTime()));
            }
            if (isConfirmed(cycle)) {
                sacrifice(
                        transaction,
                        waiting,
                        TransactionErrors.deadlock(instance.dialect().deadlockCode()));
            } else if (transaction.branches().stream().anyMatch(branch -> !heard.contains(branch.site()))) {
                timeOut(transaction, waiting);
            }
        });
        cyclesSeen = cycles;
    }

    private WaitGraph.Node node(Transaction transaction, List<Suspect> waiting) {
        boolean cancellable =
                waiting.stream().allMatch(suspect -> suspect.link.syntax().cancelsWaits());
        return new WaitGraph.Node(
                id,
                Integer.toString(System.identityHashCode(transaction)),
                transaction.startMillis() - (cancellable ? 0 : HARD_TO_STOP));
    }

    private static Map<Long, WaitGraph.Node> sessionsAt(SiteState site, Map<Transaction, WaitGraph.Node> nodes) {
        Map<Long, WaitGraph.Node> sessions = new HashMap<>();
        nodes.forEach((transaction, node) -> {
            Branch branch = transaction.branchAt(site.site());
            if (branch != null) {
                sessions.put(branch.link().session(), node);
            }
        });
        return sessions;
    }

    /**
     * The sites are read at different moments, and a session may have passed to another transaction since its row was
     * written. A true cycle is still there at the next look, after its members' instances have vouched for them again.
     */
    private boolean isConfirmed(Set<WaitGraph.Node> cycle) {
        Long since = cyclesSeen.get(cycle);
        return since != null
                && cycle.stream()
                        .allMatch(node ->
                                tables.values().stream().allMatch(table -> table.heardSince(node.instance(), since)));
    }

    /** Other instances cannot see a transaction that could not be published. */
    private void timeOut(Transaction transaction, List<Suspect> waiting) {
        Suspect first = waiting.get(0);
        if (System.nanoTime() - first.sinceNanos
                > instance.pools().settings().get(Setting.LOCK_TIMEOUT).toNanos()) {
            sacrifice(
                    transaction,
                    waiting,
                    TransactionErrors.presumedDeadlock(first.link.site().name(), null));
        }
    }

    private static void sacrifice(Transaction transaction, List<Suspect> waiting, SQLException reason) {
        if (waiting.stream().allMatch(Suspect::isCurrent)) {
            Set<Link> links = waiting.stream().map(suspect -> suspect.link).collect(Collectors.toSet());
            Parallel.start(() -> transaction.sacrifice(reason, links));
        }
    }

    private static void atEach(List<SiteState> sites, Parallel.Action<SiteState> action) {
        Parallel.each(sites.stream().filter(SiteState::isUp).toList(), site -> {
            try {
                action.run(site);
            } catch (SQLException e) {
                LOG.debug("Cannot look for deadlocks at site {}", site.name(), e);
            }
        });
    }
}
