package dev.atoll.exec.write.rows;

import dev.atoll.catalog.ColumnType;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a new row for a value that only a site of the dialect can work out.
 *
 * @param sql has no {@link Sql.Argument}
 * @param repeatable whether every such site, at any time, gets the same
 * @param weight as for {@link Row#weight}
 */
public record Pending(Sql sql, boolean repeatable, long weight) {
    private static final Sql DEFAULT = Sql.of("DEFAULT");

    /** A stream may be of any size, so it travels almost alone. */
    private static final long STREAM_WEIGHT = Backlog.CHUNK_WEIGHT / 2;

    private static final int LONG_COLUMN = 4096;

    public static Pending byDefault(boolean repeatable) {
        return new Pending(DEFAULT, repeatable, Row.weigh(null));
    }

    /** For an expression that goes into a column of the type; the value is {@link Arguments#OPAQUE} if not known. */
    public static Pending of(Sql sql, boolean repeatable, ColumnType type, @Nullable Object value) {
        boolean large = (type.isText() || type.kind() == ColumnType.Kind.BINARY || type.kind() == ColumnType.Kind.JSON)
                && (type.precision() == 0 || type.precision() > LONG_COLUMN);
        boolean stream = value == Arguments.OPAQUE && sql.pieces().stream().anyMatch(Sql.Bound.class::isInstance);
        return new Pending(sql, repeatable, large && stream ? STREAM_WEIGHT : Row.weigh(value));
    }

    public boolean isDefault() {
        return sql.equals(DEFAULT);
    }

    /** The SQL with its arguments tied to their values, so that it can go beside that of other executions. */
    public static Sql bind(Sql sql, Arguments arguments) {
        List<Sql.Piece> pieces = new ArrayList<>(sql.pieces().size());
        for (Sql.Piece piece : sql.pieces()) {
            pieces.add(
                    piece instanceof Sql.Argument argument
                            ? new Sql.Bound((target, position) -> arguments.bind(argument.index(), target, position))
                            : piece);
        }
        return new Sql(pieces);
    }
}
