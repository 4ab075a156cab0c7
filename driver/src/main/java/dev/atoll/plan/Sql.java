package dev.atoll.plan;

import dev.atoll.catalog.ColumnType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL for one site, kept together with what belongs in its gaps. */
public record Sql(List<Piece> pieces) {
    public interface Piece {}

    public record Text(String text) implements Piece {}

    /** One of the statement's {@link Arguments}. */
    public record Argument(int index) implements Piece {}

    /** A value of Atoll's own, bound as a parameter. */
    public record Value(ColumnType type, @Nullable Object value) implements Piece {}

    /** The value of one of the {@link Arguments}, bound as a {@link Value}: a foreign site cannot take the setter. */
    public record ArgumentValue(int index, ColumnType type) implements Piece {}

    /** The type that a column of an earlier step turned out to have. */
    public record TypeOf(int step, String column) implements Piece {}

    /** Opens a cast, which the next {@link CastEnd} at its depth closes. */
    public record CastStart() implements Piece {}

    /** Casts to the type that a column of an earlier step turned out to have. */
    public record CastEnd(int step, String column) implements Piece {}

    /** A number of rows, less the sum of the counts that an earlier step gave. */
    public record Remaining(long rows, int step) implements Piece {}

    /** A JDBC object that the site's driver takes as it is, such as the array behind an inline relation. */
    public record Bound(Binding binding) implements Piece {}

    /** Sets one parameter. */
    public interface Binding {
        void bind(PreparedStatement target, int position) throws SQLException;
    }

    public static Sql of(String text) {
        return new Sql(List.of(new Text(text)));
    }

    /** The text, with a question mark in each gap. */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (Piece piece : pieces) {
            text.append(piece instanceof Text literal ? literal.text() : "?");
        }
        return text.toString();
    }

    /** Collects pieces, joining neighbouring text. */
    public static final class Builder {
        private final List<Piece> pieces = new ArrayList<>();
        private final StringBuilder pending = new StringBuilder();

        public Builder add(String text) {
            pending.append(text);
            return this;
        }

        public Builder add(Piece piece) {
            if (piece instanceof Text text) {
                return add(text.text());
            }
            flush();
            pieces.add(piece);
            return this;
        }

        public Builder add(Sql sql) {
            sql.pieces().forEach(this::add);
            return this;
        }

        public Sql build() {
            flush();
            return new Sql(List.copyOf(pieces));
        }

        private void flush() {
            if (!pending.isEmpty()) {
                pieces.add(new Text(pending.toString()));
                pending.setLength(0);
            }
        }
    }
}
