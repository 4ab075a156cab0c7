package dev.atoll.exec.write.apply;

import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.UniqueKey;
import dev.atoll.dialect.WriteRules;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.Change;
import dev.atoll.exec.write.rows.Columns;
import dev.atoll.exec.write.rows.Inserts;
import dev.atoll.exec.write.rows.Row;
import dev.atoll.exec.write.rows.SiteTable;
import dev.atoll.site.Parallel;
import dev.atoll.transaction.Access;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sends changes to the copies of their fragments, in waves whose sites work in parallel. Every writer takes the
 * vertical parts and then the claims in the same order, and the secondary copies last, so two that want the same key
 * meet at one site instead of each holding what the other needs.
 */
final class FragmentWrites {
    /** Rows are removed before any is changed, and changed before any is added, so a key is free when it is reused. */
    enum Phase {
        REMOVE,
        CHANGE,
        ADD
    }

    private static final int LAST_WAVE = Integer.MAX_VALUE;

    private record Slot(int wave, Fragment fragment) {}

    /** What happens in one fragment. */
    private static final class Edits {
        final List<Row> removed = new ArrayList<>();
        final List<Change> changed = new ArrayList<>();
        final List<Row> added = new ArrayList<>();
    }

    private record Task(
            Table table,
            Copy copy,
            int[] columns,
            Edits edits,
            @Nullable UnaryOperator<SQLException> duplicate) {}

    private final Context context;
    private final Map<Integer, Map<String, List<Task>>> waves = new TreeMap<>();

    FragmentWrites(Context context) {
        this.context = context;
    }

    /** {@code replaced} picks the changes that must be a removal and an addition even within a fragment. */
    void addRows(Table table, List<Change> changes, Set<Phase> phases, Predicate<Change> replaced) {
        add(table, changes, phases, replaced, 0, fragment -> Columns.of(table, fragment.columns()), null);
    }

    void addClaims(
            Table claims, List<Change> changes, Set<Phase> phases, int wave, UnaryOperator<SQLException> duplicate) {
        add(claims, changes, phases, change -> false, wave, fragment -> Columns.all(claims), duplicate);
    }

    private void add(
            Table table,
            List<Change> changes,
            Set<Phase> phases,
            Predicate<Change> replaced,
            int firstWave,
            Function<Fragment, int[]> columns,
            @Nullable UnaryOperator<SQLException> duplicate) {
        Map<Fragment, Edits> edits = new IdentityHashMap<>();
        Map<String, Slot> slots = new LinkedHashMap<>();
        BiFunction<Row, Integer, Edits> editsOf = (row, part) -> {
            Fragment fragment = row.fragments().get(part);
            Slot slot = slots.computeIfAbsent(fragment.name(), name -> new Slot(firstWave + part, fragment));
            return edits.computeIfAbsent(slot.fragment(), unseen -> new Edits());
        };
        for (Change change : changes) {
            Row before = change.before();
            Row after = change.after();
            List<Fragment> kept =
                    before == null || after == null || replaced.test(change) ? List.of() : after.fragments();
            for (int part = 0; before != null && part < before.fragments().size(); part++) {
                boolean stays = kept.contains(before.fragments().get(part));
                if (stays && phases.contains(Phase.CHANGE)) {
                    editsOf.apply(before, part).changed.add(change);
                } else if (!stays && phases.contains(Phase.REMOVE)) {
                    editsOf.apply(before, part).removed.add(before);
                }
            }
            for (int part = 0;
                    after != null
                            && phases.contains(Phase.ADD)
                            && part < after.fragments().size();
                    part++) {
                if (before == null
                        || kept.isEmpty()
                        || !before.fragments().contains(after.fragments().get(part))) {
                    editsOf.apply(after, part).added.add(after);
                }
            }
        }
        for (Slot slot : slots.values()) {
            int[] own = columns.apply(slot.fragment());
            Edits inFragment = Objects.requireNonNull(edits.get(slot.fragment()));
            inFragment.changed.removeIf(change -> !change.affects(own));
            if (inFragment.removed.size() + inFragment.changed.size() + inFragment.added.size() > 0) {
                for (Copy copy : Ties.written(slot.fragment())) {
                    waves.computeIfAbsent(
                                    copy.equals(slot.fragment().primary()) ? slot.wave() : LAST_WAVE,
                                    wave -> new TreeMap<>())
                            .computeIfAbsent(copy.site(), site -> new ArrayList<>())
                            .add(new Task(table, copy, own, inFragment, duplicate));
                }
            }
        }
    }

    void run() throws SQLException {
        for (Map<String, List<Task>> wave : waves.values()) {
            Parallel.forEach(List.copyOf(wave.values()), tasks -> {
                for (Task task : tasks) {
                    SiteTable.at(context, task.table(), task.copy(), Access.WRITE, target -> run(task, target));
                }
            });
        }
    }

    private boolean run(Task task, SiteTable target) throws SQLException {
        Edits edits = task.edits();
        CopyWriter writer = new CopyWriter(context, target, task.copy().site(), task.columns());
        try {
            writer.remove(edits.removed);
            writer.change(edits.changed);
            Inserts.insert(target, task.columns(), edits.added);
            return true;
        } catch (SQLException error) {
            throw inDialect(error, task, target);
        }
    }

    private SQLException inDialect(SQLException error, Task task, SiteTable target) {
        WriteRules.Violation violation = target.site().writes().violation(error);
        UnaryOperator<SQLException> duplicate = task.duplicate();
        if (violation == WriteRules.Violation.DUPLICATE_KEY && duplicate != null) {
            return duplicate.apply(error);
        }
        if (violation == null || !target.isForeign()) {
            return error;
        }
        Table table = task.table();
        Ties ties = Ties.of(context.catalog(), table);
        List<String> candidates = switch (violation) {
            case DUPLICATE_KEY -> table.keys().stream().map(UniqueKey::name).toList();
            case MISSING_PARENT -> ties.parents().stream().map(Link::name).toList();
            default -> ties.children().stream().map(Link::name).toList();
        };
        String message = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
        String name = candidates.stream()
                .filter(candidate -> message.contains(candidate.toLowerCase(Locale.ROOT) + "_atoll_"))
                .findFirst()
                .orElse(candidates.isEmpty() ? "" : candidates.get(0));
        return context.dialect().writes().error(violation, table.name().name(), name, "", error);
    }
}
