package dev.atoll.publication.rows;

import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.TableDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The unique and foreign keys among a subscription's tables at one side, as far as its columns cover them. */
public final class Constraints {
    /** A foreign key, with tables and columns by their positions. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Reference(int child, int[] columns, int parent, int[] parentColumns, ForeignKey definition) {}

    private final List<List<int[]>> uniques = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();

    /** @param definitions one for each table, whose foreign keys name their parents as the tables are named */
    public Constraints(List<TableRows> tables, List<TableDefinition> definitions) {
        List<TableName> names =
                tables.stream().map(table -> table.table().name()).toList();
        for (int child = 0; child < tables.size(); child++) {
            TableRows table = tables.get(child);
            uniques.add(definitions.get(child).keys().stream()
                    .map(key -> table.positions(key.columns()))
                    .filter(Constraints::isCovered)
                    .toList());
            for (ForeignKey key : definitions.get(child).foreignKeys()) {
                int parent = names.indexOf(key.parent());
                if (parent >= 0) {
                    Reference reference = new Reference(
                            child,
                            table.positions(key.columns()),
                            parent,
                            tables.get(parent).positions(key.parentColumns()),
                            key);
                    if (isCovered(reference.columns()) && isCovered(reference.parentColumns())) {
                        references.add(reference);
                    }
                }
            }
        }
    }

    /** The primary key is among them. */
    public List<int[]> uniques(int table) {
        return uniques.get(table);
    }

    public List<Reference> parentsOf(int table) {
        return references.stream().filter(key -> key.child() == table).toList();
    }

    public List<Reference> childrenOf(int table) {
        return references.stream().filter(key -> key.parent() == table).toList();
    }

    private static boolean isCovered(int[] positions) {
        return Arrays.stream(positions).allMatch(position -> position >= 0);
    }
}
