package dev.atoll.sql;

import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Operators.Piece;
import dev.atoll.sql.Operators.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The text that JSqlParser sees: keywords and standard operators, with a numbered placeholder for each operand, table
 * and alias. None of the user's own text reaches it, so it cannot misread a name, a string or a comment, stop early,
 * or backtrack through nested brackets. A run of operators whose ranks differ between DBMSs is one placeholder.
 */
final class Outline {
    /** A longer sum is one placeholder, because its tree would be as deep as it is long. */
    private static final int LONGEST_RUN = 100;

    private final StringBuilder text = new StringBuilder();
    private final List<Object> placeholders = new ArrayList<>();

    /** Reads one expression. */
    static Unbound expression(TokenCursor in) throws UnparsedException {
        TokenCursor start = in.copy();
        List<Piece> pieces = Operators.read(in);
        if (pieces.size() == 1) {
            return Operators.flat(pieces);
        }
        Outline outline = new Outline();
        outline.add(pieces);
        return new Structure(outline, start).expression();
    }

    String text() {
        return text.toString();
    }

    int size() {
        return placeholders.size();
    }

    /** What the placeholder with this name stands for; null if it is anything else. */
    @Nullable
    Object placeholder(String name) {
        return name.startsWith("x") && name.indexOf(' ') < 0
                ? placeholders.get(Integer.parseInt(name.substring(1)))
                : null;
    }

    void addKeyword(String keyword) {
        text.append(keyword).append(' ');
    }

    void addPlaceholder(Object meaning) {
        text.append('x').append(placeholders.size()).append(' ');
        placeholders.add(meaning);
    }

    void addExpression(TokenCursor in) throws UnparsedException {
        add(Operators.read(in));
    }

    private void add(List<Piece> pieces) throws UnparsedException {
        if (count(pieces, Role.OTHER_CONNECTIVE) > 0) {
            addPlaceholder(Operators.flat(pieces));
            return;
        }
        int start = 0;
        for (int i = 0; i < pieces.size(); i++) {
            if (pieces.get(i).role() == Role.CONNECTIVE) {
                addPredicate(pieces.subList(start, i));
                addKeyword(pieces.get(i).text());
                start = i + 1;
            }
        }
        addPredicate(pieces.subList(start, pieces.size()));
    }

    private void addPredicate(List<Piece> all) throws UnparsedException {
        List<Piece> pieces = all;
        if (pieces.get(0).role() == Role.NOT) {
            addKeyword("NOT");
            pieces = pieces.subList(1, pieces.size());
        }
        if (!isPlain(pieces)) {
            addPlaceholder(Operators.flat(pieces));
            return;
        }
        int start = 0;
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (piece.role() == Role.PREDICATE || piece.role() == Role.BOUND) {
                addValue(pieces.subList(start, i));
                addKeyword(piece.text());
                start = i + 1;
            } else if (piece.role() == Role.LIST) {
                addKeyword("(");
                addPlaceholder(Objects.requireNonNull(piece.tokens()));
                addKeyword(")");
                start = i + 1;
            }
        }
        addValue(pieces.subList(start, pieces.size()));
    }

    /** Whether the pieces are one value or one standard predicate, which all DBMSs read alike. */
    private static boolean isPlain(List<Piece> pieces) {
        for (Piece piece : pieces.subList(0, pieces.size() - 1)) {
            if (piece.role() == Role.LIST || piece.text().startsWith("IS ")) {
                return false;
            }
        }
        return count(pieces, Role.PREDICATE) <= 1 && count(pieces, Role.OTHER_PREDICATE) + count(pieces, Role.NOT) == 0;
    }

    private void addValue(List<Piece> pieces) throws UnparsedException {
        if (pieces.isEmpty()) {
            return;
        }
        int start = 0;
        if (pieces.size() <= LONGEST_RUN && count(pieces, Role.VALUE) == 0) {
            for (int i = 0; i < pieces.size(); i++) {
                if (pieces.get(i).role() == Role.ARITHMETIC) {
                    addPlaceholder(Operators.flat(pieces.subList(start, i)));
                    addKeyword(pieces.get(i).text());
                    start = i + 1;
                }
            }
        }
        addPlaceholder(Operators.flat(pieces.subList(start, pieces.size())));
    }

    private static int count(List<Piece> pieces, Role role) {
        int count = 0;
        for (Piece piece : pieces) {
            count += piece.role() == role ? 1 : 0;
        }
        return count;
    }
}
