package dev.atoll.exec;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Placement;
import dev.atoll.plan.Input;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the rows of a step that can join a row in some fragments of a table. */
final class Slicer {
    private final Input.@Nullable Slice slice;
    private final Placement placement;
    private final int[] positions;

    /** Without a slice it keeps every row. */
    Slicer(Input.@Nullable Slice slice, StepResult source, Placement placement) {
        this.slice = slice;
        this.placement = placement;
        this.positions = slice == null
                ? new int[0]
                : slice.columns().stream().mapToInt(source.step()::indexOf).toArray();
    }

    List<@Nullable Object[]> keep(List<@Nullable Object[]> rows) {
        if (slice == null) {
            return rows;
        }
        List<Condition.Term> terms =
                slice.keys().stream().map(Condition.Term::of).toList();
        for (int i = 0; i < positions.length; i++) {
            if (slice.table().column(slice.keys().get(i)).type().isText()) {
                // Collation keys may come from the DBMS. A list gets them all at once, and they are then remembered.
                int position = positions[i];
                List<@Nullable Object> values = new ArrayList<>();
                rows.forEach(row -> values.add(row[position]));
                placement.prune(slice.table(), new Condition.In(terms.get(i), values));
            }
        }
        List<@Nullable Object[]> kept = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            List<Condition> equalities = new ArrayList<>(positions.length);
            for (int i = 0; i < positions.length; i++) {
                equalities.add(new Condition.Compare(terms.get(i), Condition.Operator.EQUAL, row[positions[i]]));
            }
            for (Fragment fragment : placement.prune(
                    slice.table(), equalities.size() == 1 ? equalities.get(0) : new Condition.And(equalities))) {
                if (slice.fragments().contains(fragment.name())) {
                    kept.add(row);
                    break;
                }
            }
        }
        return kept;
    }
}
