package dev.atoll.exec;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.ValueCodec;
import dev.atoll.plan.Step;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The rows of a finished step, and their types in the dialect. */
final class StepResult implements AutoCloseable {
    private static final int BATCH_ROWS = 1_000;
    private static final int BATCH_BYTES = 256 << 10;

    /** No declared scale is this large; H2 gives it to arithmetic with a parameter, whose scale it cannot know. */
    private static final int OPEN_SCALE = 10_000;

    private final Step step;
    private final Spool spool = new Spool();
    private final @Nullable ColumnType[] types;

    private final Map<String, Set<Integer>> scales = new HashMap<>();

    StepResult(Step step) {
        this.step = step;
        this.types = step.outputs().stream().map(Step.Output::type).toArray(ColumnType[]::new);
    }

    Step step() {
        return step;
    }

    Spool spool() {
        return spool;
    }

    synchronized ColumnType type(String column) {
        return Objects.requireNonNull(types[step.indexOf(column)], column);
    }

    /** The numbers of places, below its type's, that the values of a computed decimal column have. */
    synchronized Set<Integer> fewerPlaces(String column) {
        Set<Integer> fewer = new TreeSet<>(scales.getOrDefault(column, Set.of()));
        fewer.removeIf(places -> places >= type(column).scale());
        return fewer;
    }

    /** So many rows, less the sum of this step's counts. */
    long remaining(long rows) throws SQLException {
        long[] left = {rows};
        spool.read(batch -> batch.forEach(row -> left[0] -= ((Number) Objects.requireNonNull(row[0])).longValue()));
        return Math.max(0, left[0]);
    }

    /** Adds all the rows of one site, and returns a checksum of them that ignores their order. */
    long add(ResultSet rows, Site site, Context context, Meter meter) throws SQLException {
        ValueCodec codec = Dialect.of(site.dbms()).values();
        ColumnType[] read = new ColumnType[types.length];
        for (int i = 0; i < read.length; i++) {
            ColumnType known = step.outputs().get(i).type();
            read[i] = known != null ? known : codec.type(rows.getMetaData(), i + 1);
        }
        BitSet[] places = new BitSet[read.length];
        Arrays.setAll(places, i -> new BitSet());
        List<@Nullable Object[]> batch = new ArrayList<>();
        long bytes = 0;
        long checksum = 0;
        while (rows.next()) {
            @Nullable Object[] row = new Object[read.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = codec.read(rows, i + 1, read[i]);
                if (row[i] instanceof BigDecimal number) {
                    places[i].set(Math.max(0, number.scale()));
                }
            }
            batch.add(row);
            checksum += checksum(row);
            bytes += Spool.sizeOf(row);
            if (batch.size() == BATCH_ROWS || bytes > BATCH_BYTES) {
                context.cancellation().check();
                meter.received(batch.size(), bytes);
                spool.add(batch);
                batch = new ArrayList<>();
                bytes = 0;
            }
        }
        meter.received(batch.size(), bytes);
        spool.add(batch);
        for (int i = 0; i < read.length; i++) {
            Step.Output output = step.outputs().get(i);
            if (output.type() == null && site.dbms() == context.catalog().dialect()) {
                learn(i, withPlaces(read[i], Math.max(0, places[i].length() - 1), codec), output.collation());
                if (context.dialect().queries().leavesDecimalsUnpadded()) {
                    learnPlaces(output.name(), places[i]);
                }
            }
        }
        return checksum;
    }

    /** A column of an open scale gets the places that its values have, or each would be padded with thousands. */
    private static ColumnType withPlaces(ColumnType type, int places, ValueCodec codec) {
        if (type.kind() != ColumnType.Kind.DECIMAL || type.scale() < OPEN_SCALE) {
            return type;
        }
        String name = type.sql().substring(0, type.sql().indexOf('('));
        // At the greatest precision, a later division would have no room for a fraction.
        return codec.type(name + "(" + (OPEN_SCALE + places) + ", " + places + ")", null);
    }

    /** Mixed after each value, so that moving an amount from one row to another changes the sum over the rows. */
    private static long checksum(@Nullable Object[] row) {
        long hash = 1;
        for (Object value : row) {
            long bits = value instanceof Long number
                    ? number
                    : value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
            hash = (hash + bits) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash * hash * 0xBF58476D1CE4E5B9L + hash;
    }

    /** Sites can disagree on a computed column's width, since each derives it from its own inputs; the widest holds. */
    private synchronized void learn(int column, ColumnType type, @Nullable String collation) {
        ColumnType before = types[column];
        if (before == null || (before.precision() > 0 && type.precision() > before.precision())) {
            types[column] = type.isText() && type.collation() == null
                    ? new ColumnType(type.kind(), type.sql(), type.precision(), type.scale(), collation)
                    : type;
        }
    }

    private synchronized void learnPlaces(String column, BitSet places) {
        places.stream().forEach(scales.computeIfAbsent(column, name -> new HashSet<>())::add);
    }

    @Override
    public void close() throws SQLException {
        spool.close();
    }
}
