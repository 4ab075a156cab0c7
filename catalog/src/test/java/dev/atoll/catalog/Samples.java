package dev.atoll.catalog;

import dev.atoll.catalog.ColumnType.Kind;
import dev.atoll.catalog.Condition.Operator;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Small tables and layouts. Each table has the columns id, a, b, name and day. */
final class Samples {
    static final ColumnType INTEGER = type(Kind.INTEGER);
    static final List<Column> COLUMNS = List.of(
            column("id", INTEGER),
            column("a", INTEGER),
            column("b", new ColumnType(Kind.DECIMAL, "decimal(10,1)", 10, 1, null)),
            column("name", type(Kind.TEXT)),
            column("day", type(Kind.DATE)));

    /** Text that ignores case. */
    static final Collations CASELESS = new Collations() {
        @Override
        public byte[] key(ColumnType type, String text) {
            return text.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public OptionalInt compare(ColumnType type, String left, String right) {
            return OptionalInt.of(left.compareToIgnoreCase(right));
        }
    };

    private Samples() {}

    static ColumnType type(Kind kind) {
        return new ColumnType(kind, kind.name(), 0, 0, null);
    }

    static Column column(String name, ColumnType type) {
        return new Column(name, type, true, Column.Fill.NULL, null, null, true);
    }

    static Layout at() {
        return new Layout.At(fragment(""));
    }

    static Layout hash(int parts, String... columns) {
        return new Layout.ByHash(List.of(columns), Collections.nCopies(parts, at()));
    }

    static Layout rows(Condition... predicates) {
        return new Layout.ByRows(List.of(predicates), Collections.nCopies(predicates.length, at()));
    }

    static Layout with(Table parent, String column) {
        return new Layout.With(parent.name(), List.of(column), parent.layout().rowFragments());
    }

    /** Names the fragments 0, 1 and so on. */
    static Table table(String name, Layout layout) {
        AtomicInteger next = new AtomicInteger();
        return new Table(
                new TableName("", name),
                1,
                Table.State.DISTRIBUTED,
                "shell",
                COLUMNS,
                List.of(new UniqueKey("key", List.of("id"), true, List.of())),
                List.of(),
                layout.withFragments(unnamed -> fragment(Integer.toString(next.getAndIncrement()))));
    }

    static Catalog catalog(Table... tables) {
        Catalog catalog = Catalog.ordinary("id", new Site(Site.HOME, "url", Dbms.POSTGRESQL, true, "first"));
        for (Table table : tables) {
            catalog = catalog.withTable(table);
        }
        return catalog;
    }

    static Condition compare(String column, Operator operator, @Nullable Object value) {
        return new Condition.Compare(Condition.Term.of(column), operator, value);
    }

    static Condition and(Condition... operands) {
        return new Condition.And(List.of(operands));
    }

    private static Fragment fragment(String name) {
        return new Fragment(
                name, COLUMNS.stream().map(Column::name).toList(), List.of(new Copy(Site.HOME, "t", "t_e1", true)));
    }
}
