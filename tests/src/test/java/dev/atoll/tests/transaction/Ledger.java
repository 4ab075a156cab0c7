package dev.atoll.tests.transaction;

import dev.atoll.tests.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What the {@link Teller}s were told, to be held against what the database has. */
final class Ledger implements Consumer<String> {
    private record Transfer(int from, int to, int amount) {}

    private final Map<Long, Transfer> tried = new HashMap<>();
    private final Map<Long, String> outcomes = new HashMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> problems = new ArrayList<>();

    @Override
    public synchronized void accept(String line) {
        String[] words = line.split(" ", -1);
        counts.merge(words[0].equals("error") ? line : words[0], 1, Integer::sum);
        switch (words[0]) {
            case "try" ->
                tried.put(
                        Long.valueOf(words[1]),
                        new Transfer(
                                Integer.parseInt(words[2]), Integer.parseInt(words[3]), Integer.parseInt(words[4])));
            case "committed", "failed", "unknown" -> outcomes.put(Long.valueOf(words[1]), words[0]);
            default -> {
                if (!words[0].equals("error") && !line.equals("total 0")) {
                    problems.add("A teller saw " + line);
                }
            }
        }
    }

    /** Whether a teller has reported something that cannot be right. */
    synchronized boolean hasSeenProblems() {
        return !problems.isEmpty();
    }

    synchronized int count(String word) {
        return counts.getOrDefault(word, 0);
    }

    /** Everything that is wrong. A transfer whose outcome its teller never learnt may be there or not, but whole. */
    synchronized List<String> audit(Connection connection) throws SQLException {
        Map<Long, Set<String>> entries = new HashMap<>();
        for (String row : Jdbc.rows(connection, "SELECT transfer, account, amount FROM entry")) {
            String[] sides = row.split("\\|", 2);
            entries.computeIfAbsent(Long.valueOf(sides[0]), id -> new HashSet<>())
                    .add(sides[1]);
        }
        List<String> found = new ArrayList<>(problems);
        long[] balances = new long[Teller.ACCOUNTS];
        tried.forEach((id, transfer) -> {
            Set<String> stored = entries.remove(id);
            String outcome = outcomes.getOrDefault(id, "unknown");
            if (stored == null ? outcome.equals("committed") : outcome.equals("failed")) {
                found.add("Transfer " + id + " " + outcome + " but has entries " + stored);
            }
            if (stored != null) {
                balances[transfer.from()] -= transfer.amount();
                balances[transfer.to()] += transfer.amount();
                if (!stored.equals(
                        Set.of(transfer.from() + "|" + -transfer.amount(), transfer.to() + "|" + transfer.amount()))) {
                    found.add("Transfer " + id + " is half applied: " + stored);
                }
            }
        });
        entries.keySet().forEach(id -> found.add("Transfer " + id + " was never committed by its teller"));
        List<String> expected = Arrays.stream(balances).mapToObj(Long::toString).toList();
        if (!expected.equals(Jdbc.rows(connection, "SELECT balance FROM account ORDER BY id"))) {
            found.add("The balances do not follow from the transfers");
        }
        return found;
    }

    @Override
    public synchronized String toString() {
        return problems.isEmpty() ? counts.toString() : counts + " " + problems;
    }
}
