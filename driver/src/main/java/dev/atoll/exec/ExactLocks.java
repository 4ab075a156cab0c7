package dev.atoll.exec;

import dev.atoll.catalog.ColumnType;
import dev.atoll.dialect.Dialect;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Sql;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Names;
import dev.atoll.planner.analysis.Region;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code FOR UPDATE} lock only the rows that it returns, where the plan by itself would lock each site's top N,
 * or rows that a later join drops. It finds the rows' keys without locking, locks just those, and runs the query on the
 * rows that it got. If a row was skipped or has changed meanwhile, the next candidate takes its place, as in one database.
 */
final class ExactLocks {
    /** A statement that wants more rows than this locks them in one pass, with the few spare ones that this brings. */
    private static final int MAX_ROWS = 1_000;

    private final Query.Select block;
    private final List<List<Expr.ColumnRef>> keys;
    private final List<ColumnType> types;

    private ExactLocks(Query.Select block, List<From.Scan> locked) {
        this.block = block;
        this.keys = locked.stream()
                .map(scan -> scan.table().primaryKey().stream()
                        .map(name -> Trees.column(scan.alias(), name))
                        .toList())
                .toList();
        this.types = locked.stream()
                .flatMap(scan -> scan.table().primaryKey().stream()
                        .map(name -> scan.table().column(name).type()))
                .toList();
    }

    /** Empty unless each result row is made of one row of each locked table, which its primary key identifies. */
    static Optional<ExactLocks> of(Query query, Dialect dialect) {
        if (!(query instanceof Query.Select block)
                || block.tail().lock().isEmpty()
                || block.tail().withTies()
                || dialect.queries().locksLatestRows()
                || !Blocks.isRowByRow(Blocks.withTail(block, Query.Tail.NONE))
                || Trees.isVolatile(Blocks.withItems(block, List.of()), dialect)) {
            return Optional.empty();
        }
        Region region = Region.of(block);
        List<From.Scan> locked = new ArrayList<>();
        for (From.Source source : Trees.sources(block.from())) {
            if (block.tail().locked().isEmpty() || block.tail().locked().contains(source.alias())) {
                if (!(source instanceof From.Scan scan)
                        || !region.hasMember(scan.alias())
                        || scan.table().primaryKey().isEmpty()) {
                    return Optional.empty();
                }
                locked.add(scan);
            }
        }
        return Optional.of(new ExactLocks(block, locked));
    }

    /** The query over the rows that are now locked; empty if they would be too many. */
    Optional<Narrowed> lock(Context context, Arguments arguments) throws SQLException {
        long wanted = count(block.tail().limit(), MAX_ROWS + 1, arguments)
                + count(block.tail().offset(), 0, arguments);
        Set<List<Object>> tried = new HashSet<>();
        List<@Nullable Object[]> locked = new ArrayList<>();
        long window = 0;
        boolean more = true;
        while (more && locked.size() < wanted) {
            window = Math.min(MAX_ROWS + 1, 4 * window + wanted);
            Query.Tail top = Blocks.tail(block.tail().orderBy(), Trees.number(window), null, false);
            List<@Nullable Object[]> found = read(new Narrowed(keysOf(top), arguments), context);
            if (found.size() > MAX_ROWS) {
                return Optional.empty();
            }
            more = found.size() == window;
            List<@Nullable Object[]> fresh = found.stream()
                    .filter(key -> !tried.contains(comparable(key)))
                    .toList();
            for (int from = 0; from < fresh.size() && locked.size() < wanted; ) {
                List<@Nullable Object[]> batch =
                        fresh.subList(from, (int) Math.min(fresh.size(), from + wanted - locked.size()));
                Query.Tail locking = new Query.Tail(
                        List.of(),
                        null,
                        null,
                        false,
                        block.tail().lock(),
                        block.tail().locked());
                locked.addAll(read(narrow(keysOf(locking), batch, context, arguments), context));
                batch.forEach(key -> tried.add(comparable(key)));
                from += batch.size();
            }
        }
        return Optional.of(narrow(block, locked, context, arguments));
    }

    /** A query and the arguments that it now has. */
    record Narrowed(Query query, Arguments arguments) {}

    private static long count(@Nullable Expr count, long absent, Arguments arguments) {
        Object value = count instanceof Expr.Parameter parameter
                ? arguments.value(parameter.index())
                : count instanceof Expr.Literal literal ? literal.value() : null;
        return count == null
                ? absent
                : value instanceof Long rows && rows >= 0 ? Math.min(rows, MAX_ROWS + 1) : MAX_ROWS + 1;
    }

    private static List<Object> comparable(@Nullable Object[] key) {
        return Arrays.stream(key)
                .map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : Objects.requireNonNull(value))
                .toList();
    }

    private Query.Select keysOf(Query.Tail tail) {
        Names names = new Names();
        List<Query.Item> items = keys.stream()
                .flatMap(List::stream)
                .map(column -> new Query.Item(column, names.fresh(column.name())))
                .toList();
        return Blocks.withTail(Blocks.withItems(block, items), tail);
    }

    private List<@Nullable Object[]> read(Narrowed query, Context context) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        try (Cursor cursor =
                new PreparedQuery(query.query(), null).openAsPlanned(context, query.arguments(), List.of(), 0)) {
            while (cursor.next()) {
                @Nullable Object[] row = new Object[types.size()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = context.dialect().values().read(cursor.current(), i + 1, types.get(i));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The keys become parameters, so that they prune fragments. */
    private Narrowed narrow(Query.Select query, List<@Nullable Object[]> rows, Context context, Arguments arguments) {
        List<Sql.Value> values = new ArrayList<>();
        List<Expr> where = new ArrayList<>(query.where());
        int first = 0;
        for (List<Expr.ColumnRef> key : keys) {
            List<Expr> alternatives = new ArrayList<>();
            for (@Nullable Object[] row : rows) {
                List<Expr> equalities = new ArrayList<>();
                for (int i = 0; i < key.size(); i++) {
                    equalities.add(
                            Trees.compare("=", key.get(i), new Expr.Parameter(arguments.size() + values.size())));
                    values.add(new Sql.Value(types.get(first + i), row[first + i]));
                }
                alternatives.add(Trees.and(equalities));
            }
            where.addAll(Trees.conjuncts(Trees.or(alternatives)));
            first += key.size();
        }
        return new Narrowed(
                Blocks.withInput(query, query.from(), where),
                new ExtendedArguments(arguments, values, context.dialect().values()));
    }
}
