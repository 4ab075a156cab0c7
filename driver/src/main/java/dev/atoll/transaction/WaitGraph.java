package dev.atoll.transaction;

import dev.atoll.dialect.TransactionSyntax;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Who waits for whom, over all sites. A transaction that has several branches is one node; any other is its session. */
final class WaitGraph {
    /**
     * A transaction, or a lone session, which is never chosen as the victim.
     *
     * @param instance the one that runs it; 0 for a lone session
     * @param rank in a cycle, the highest is the victim
     */
    record Node(long instance, String id, long rank) {
        private static final Comparator<Node> ORDER = Comparator.comparingLong(Node::rank)
                .thenComparingLong(Node::instance)
                .thenComparing(Node::id);
    }

    private final Map<Node, Set<Node>> edges = new HashMap<>();

    private final Map<Node, Set<String>> waitsAt = new HashMap<>();

    /** Adds one site's waits; {@code owners} gives the transactions of its sessions. */
    void add(String site, List<TransactionSyntax.Wait> waits, Map<Long, Node> owners) {
        Function<Long, Node> node =
                session -> owners.getOrDefault(session, new Node(0, site + " " + session, Long.MIN_VALUE));
        for (TransactionSyntax.Wait wait : waits) {
            // A branch that is committing waits for no row, though its session may have moved on to other work.
            if (!wait.blockerIsCommitting()) {
                Node waiter = node.apply(wait.waiter());
                edges.computeIfAbsent(waiter, key -> new HashSet<>()).add(node.apply(wait.blocker()));
                waitsAt.computeIfAbsent(waiter, key -> new HashSet<>()).add(site);
            }
        }
    }

    /**
     * The members of a cycle in which this transaction ranks highest, or nothing. Every instance sees the same ranks
     * and rolls back only its own transactions, so each cycle gets exactly one victim.
     */
    Set<Node> cycleLostBy(Node victim) {
        Map<Node, Node> reachedFrom = new HashMap<>();
        Deque<Node> queue = new ArrayDeque<>(List.of(victim));
        while (!queue.isEmpty() && !reachedFrom.containsKey(victim)) {
            Node waiter = queue.remove();
            for (Node blocker : edges.getOrDefault(waiter, Set.of())) {
                if (Node.ORDER.compare(blocker, victim) <= 0 && reachedFrom.putIfAbsent(blocker, waiter) == null) {
                    queue.add(blocker);
                }
            }
        }
        Set<Node> cycle = new HashSet<>();
        Node member = reachedFrom.get(victim);
        while (member != null && cycle.add(member)) {
            member = reachedFrom.get(member);
        }
        // A site breaks the cycles that lie within it, and picks its own victim.
        Set<String> sites = new HashSet<>();
        cycle.forEach(node -> sites.addAll(waitsAt.getOrDefault(node, Set.of())));
        return sites.size() > 1 ? cycle : Set.of();
    }
}
