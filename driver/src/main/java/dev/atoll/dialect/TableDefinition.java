package dev.atoll.dialect;

import dev.atoll.catalog.Check;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.UniqueKey;
import java.util.Comparator;
import java.util.List;

/**
 * A table as its DBMS describes it. All SQL in it is that DBMS's own.
 *
 * @param foreignKeys their parents are named as at the site, with their schemas
 */
public record TableDefinition(
        List<Column> columns, List<Index> indexes, List<Check> checks, List<ForeignKey> foreignKeys) {

    /**
     * An index, or the key that it enforces.
     *
     * @param columns empty unless it covers whole columns of all rows, and nothing else
     * @param modifier a word before {@code INDEX}, such as {@code FULLTEXT}, or empty
     * @param body what follows the table's name in {@code CREATE INDEX}
     */
    public record Index(String name, Role role, List<String> columns, String modifier, String body) {
        /** What stands between {@code CREATE} and its name. */
        public String keyword() {
            return ((role == Role.LOOKUP ? modifier : "UNIQUE") + " INDEX").strip();
        }

        /** Whether it makes its columns, as they compare in queries, a key. */
        public boolean isKey() {
            return role != Role.LOOKUP && !columns.isEmpty();
        }
    }

    public enum Role {
        PRIMARY,
        UNIQUE,
        LOOKUP
    }

    /** The primary key first, none with claims. */
    public List<UniqueKey> keys() {
        return indexes.stream()
                .filter(Index::isKey)
                .sorted(Comparator.comparing(Index::role))
                .map(index -> new UniqueKey(index.name(), index.columns(), index.role() == Role.PRIMARY, List.of()))
                .toList();
    }
}
