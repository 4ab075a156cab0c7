package dev.atoll.sql;

import dev.atoll.dialect.Lexicon.Trait;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Namespace.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of {@code GROUP BY}, {@code ORDER BY} and {@code DISTINCT ON}, which may name an item or give its position. */
final class Keys {
    /** An expression, with its tokens inside any parentheses around it. */
    record Key(TokenCursor tokens, Unbound expression) {}

    /** A key, or else a list of elements such as {@code ROLLUP (...)}, whose name is empty for bare parentheses. */
    record Element(@Nullable Key key, String name, List<Element> elements) {}

    record GroupSyntax(List<Element> elements, String suffix) {
        static final GroupSyntax NONE = new GroupSyntax(List.of(), "");
    }

    private Keys() {}

    static Key read(TokenCursor in) throws UnparsedException {
        int start = in.position();
        Unbound expression = Outline.expression(in);
        TokenCursor tokens = in.since(start);
        boolean dropsPlus = in.dialect().lexicon().has(Trait.IGNORED_PLUS);
        while (isParenthesised(tokens) || (dropsPlus && tokens.at("+"))) {
            tokens = tokens.accept("+") ? tokens : tokens.group();
        }
        return new Key(tokens, expression);
    }

    private static boolean isParenthesised(TokenCursor tokens) {
        TokenCursor after = tokens.copy();
        after.skip();
        return tokens.at("(") && after.atEnd();
    }

    static GroupSyntax readGrouping(TokenCursor in) throws UnparsedException {
        in.accept("ALL");
        List<Element> elements = in.list(Keys::element);
        return new GroupSyntax(elements, in.accept("WITH", "ROLLUP") ? "WITH ROLLUP" : "");
    }

    private static Element element(TokenCursor in) throws UnparsedException {
        String name = "";
        if (in.accept("GROUPING", "SETS")) {
            name = "GROUPING SETS";
        } else if (in.at("ROLLUP", "(") || in.at("CUBE", "(")) {
            name = in.next().value();
        } else if (!atList(in)) {
            return new Element(read(in), "", List.of());
        }
        TokenCursor inside = in.group();
        return new Element(null, name, inside.atEnd() ? List.of() : inside.all(list -> list.list(Keys::element)));
    }

    private static boolean atList(TokenCursor in) throws UnparsedException {
        if (!in.at("(")) {
            return false;
        }
        TokenCursor after = in.copy();
        TokenCursor inside = after.group();
        if (QueryBinder.isQuery(inside)
                || (after.peek().type() == Token.Type.SYMBOL && !after.at(","))
                || after.at("IN")) {
            return false;
        }
        return inside.until(Set.of(",")).atEnd() || !inside.atEnd();
    }

    static Query.Grouping grouping(GroupSyntax syntax, SelectList items, Scope scope) throws SQLException {
        List<Expr> keys = new ArrayList<>();
        boolean sets = !syntax.suffix().isEmpty();
        for (Element element : syntax.elements()) {
            Expr key = element(element, items, scope);
            if (element.key() == null
                    && element.name().isEmpty()
                    && !element.elements().isEmpty()) {
                keys.addAll(Trees.children(key));
            } else {
                keys.add(key);
                sets |= element.key() == null;
            }
        }
        return new Query.Grouping(List.copyOf(keys), sets, syntax.suffix());
    }

    private static Expr element(Element element, SelectList items, Scope scope) throws SQLException {
        if (element.key() != null) {
            return grouped(element.key(), items, scope);
        }
        List<Expr> operands = new ArrayList<>();
        for (Element inner : element.elements()) {
            operands.add(element(inner, items, scope));
        }
        String name = element.name();
        return Trees.list(Expr.Kind.OTHER, name.isEmpty() ? "ROW" : name, name + "(", ", ", ")", operands);
    }

    private static Expr grouped(Key key, SelectList items, Scope scope) throws SQLException {
        String name = bareName(key);
        if (name == null) {
            return scope.has(Trait.GROUP_BY_POSITION)
                    ? positional(key, items.outputs(), scope)
                    : key.expression().bind(scope);
        }
        List<Field> columns = scope.names().fields().stream()
                .filter(field -> scope.sameName(field.label(), name))
                .toList();
        boolean column = columns.size() == 1
                && (!scope.has(Trait.GROUP_BY_PREFERS_ALIAS)
                        || items.lists(name, columns.get(0).expr()));
        Expr item = column ? null : scope.find(items.sortNames(), name, key.tokens());
        return item != null ? item : Trees.unwrap(key.expression().bind(scope));
    }

    /** Binds a key of {@code ORDER BY} or {@code DISTINCT ON}, where {@code named} hides the columns. */
    static Expr sorting(Key key, List<Field> outputs, List<Field> named, Scope scope) throws SQLException {
        String name = bareName(key);
        Expr item = name == null ? null : scope.find(named, name, key.tokens());
        return item != null ? item : positional(key, outputs, scope);
    }

    private static @Nullable String bareName(Key key) {
        TokenCursor tokens = key.tokens();
        return tokens.remaining().size() == 1 && tokens.peek().isName()
                ? tokens.peek().name(tokens.dialect())
                : null;
    }

    private static Expr positional(Key key, List<Field> outputs, Scope scope) throws SQLException {
        Expr written = key.expression().bind(scope);
        Expr expr = Trees.unwrap(written);
        if (scope.has(Trait.BARE_POSITIONS) && Trees.is(written, Expr.Kind.PARENTHESES)) {
            return expr;
        }
        if (expr instanceof Expr.Parameter && scope.has(Trait.PARAMETER_POSITIONS)) {
            throw key.tokens().error("A parameter cannot choose the column to sort or group by");
        }
        if (!(expr instanceof Expr.Literal literal && literal.value() instanceof Long position)) {
            return expr;
        }
        if (position < 1 || position > outputs.size()) {
            throw key.tokens().error("No item has this position");
        }
        return outputs.get(position.intValue() - 1).expr();
    }

    /** Reads what may follow a sort key. */
    static Query.Order direction(TokenCursor in, Expr key) {
        boolean descending = !in.accept("ASC") && in.accept("DESC");
        if (in.accept("NULLS", "FIRST")) {
            return new Query.Order(key, descending, true);
        }
        return new Query.Order(key, descending, in.accept("NULLS", "LAST") ? false : null);
    }
}
