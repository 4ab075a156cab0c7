package dev.atoll.sql;

import dev.atoll.dialect.Dialect;
import java.util.Set;

/**
 * A word, literal or symbol of a statement.
 *
 * @param text exactly as written
 * @param value a word in upper case, or empty after a dot, where it is no keyword; a quoted name or string without its
 *     quotes and escapes; otherwise the text
 * @param start its offset in the statement
 */
public record Token(Type type, String text, String value, int start) {
    public enum Type {
        /** A keyword or an unquoted name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        /** A literal whose value Atoll does not work out, such as {@code X'0A'} or {@code U&'\00e9'}. */
        OTHER_LITERAL,
        /** A session variable, such as {@code @total}. */
        VARIABLE,
        PARAMETER,
        SYMBOL,
        /** Follows the last token. */
        END
    }

    public int end() {
        return start + text.length();
    }

    /** Whether this is the given symbol, or the given upper-case keyword. */
    public boolean is(String keyword) {
        return (type == Type.WORD || type == Type.SYMBOL) && value.equals(keyword);
    }

    public boolean isAny(Set<String> keywords) {
        return (type == Type.WORD || type == Type.SYMBOL) && keywords.contains(value);
    }

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    /** The name as the DBMS stores it. */
    public String name(Dialect dialect) {
        return dialect.lexicon().truncate(type == Type.WORD ? dialect.fold(text) : value);
    }
}
