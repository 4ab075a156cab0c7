package dev.atoll.sql;

import dev.atoll.dialect.Lexicon.Trait;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Namespace.Field;
import dev.atoll.sql.Namespace.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can use: those of its own query, then those of each enclosing one.
 *
 * @param aliases the select list, in a clause that sees its aliases
 * @param preferred names that hide the columns of {@code names}
 * @param newRow in {@code ON DUPLICATE KEY UPDATE}, what {@code VALUES(column)} reads
 */
record Scope(
        Binder binder,
        @Nullable Scope outer,
        Namespace names,
        List<Field> aliases,
        List<Field> preferred,
        Map<Token, TokenCursor> windows,
        Map<String, WithBinder.Definition> ctes,
        @Nullable Relation newRow) {

    static Scope root(Binder binder) {
        return new Scope(binder, null, Namespace.EMPTY, List.of(), List.of(), Map.of(), Map.of(), null);
    }

    /** The scope of a query inside this one. */
    Scope inner(Namespace own) {
        return new Scope(binder, this, own, List.of(), List.of(), Map.of(), ctes, newRow);
    }

    Scope withWindows(Map<Token, TokenCursor> defined) {
        return new Scope(binder, outer, names, aliases, preferred, defined, ctes, newRow);
    }

    Scope withAliases(List<Field> items, List<Field> first) {
        return new Scope(binder, outer, names, items, first, windows, ctes, newRow);
    }

    Scope withCtes(Map<String, WithBinder.Definition> defined) {
        return new Scope(binder, outer, names, aliases, preferred, windows, defined, newRow);
    }

    Scope withNewRow(Relation row) {
        return new Scope(binder, outer, names, aliases, preferred, windows, ctes, row);
    }

    /** In an aggregate's arguments, columns come before aliases. */
    Scope inAggregate() {
        return preferred.isEmpty() ? this : withAliases(aliases, List.of());
    }

    boolean has(Trait trait) {
        return binder.dialect().lexicon().has(trait);
    }

    boolean sameName(String one, String other) {
        return has(Trait.CASELESS_COLUMNS) ? one.equalsIgnoreCase(other) : one.equals(other);
    }

    @Nullable
    TokenCursor window(Token name) {
        for (Map.Entry<Token, TokenCursor> window : windows.entrySet()) {
            if (sameName(window.getKey().name(binder.dialect()), name.name(binder.dialect()))) {
                return window.getValue();
            }
        }
        return null;
    }

    /** The one expression that the fields have under this label, or null. */
    @Nullable
    Expr find(List<Field> fields, String label, TokenCursor where) throws UnparsedException {
        boolean caseless = has(Trait.CASELESS_COLUMNS);
        Expr found = null;
        for (Field field : fields) {
            if (caseless ? field.label().equalsIgnoreCase(label) : field.label().equals(label)) {
                if (found != null && !found.equals(field.expr())) {
                    throw where.error("Ambiguous column " + label);
                }
                found = field.expr();
            }
        }
        return found;
    }

    Expr column(List<String> parts, TokenCursor name) throws UnparsedException {
        String label = parts.get(parts.size() - 1);
        Expr found = parts.size() == 1 ? unqualified(label, name) : qualified(parts, label, name);
        if (found == null) {
            throw name.error("Unknown column " + String.join(".", parts));
        }
        return found;
    }

    /** {@code VALUES(column)}. */
    Expr proposed(String column, TokenCursor where) throws UnparsedException {
        Expr found = newRow == null ? null : find(newRow.fields(), column, where);
        if (found == null) {
            throw where.expected("a column of the inserted row");
        }
        return found;
    }

    private @Nullable Expr unqualified(String label, TokenCursor name) throws UnparsedException {
        List<Relation> open = new ArrayList<>();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Expr found = scope.own(label, name);
            if (found != null) {
                // An open relation of an inner query might have this column too, and would then hide it.
                if (!open.isEmpty()) {
                    throw name.error("Qualify the column " + label + ", which a table function may also have,");
                }
                if (scope != this && !(found instanceof Expr.ColumnRef) && isComputedOverRows(found)) {
                    throw name.error("A subquery uses the alias of an aggregate or window");
                }
                return found;
            }
            scope.names.relations().stream().filter(Relation::open).forEach(open::add);
        }
        if (name.peek().is("ROWNUM") || (name.peek().is("UNKNOWN") && has(Trait.STAR_EXCEPT))) {
            return new Expr.Node(Expr.Kind.CALL, name.peek().value(), List.of(name.peek().value()), List.of());
        }
        return open.size() == 1 ? new Expr.ColumnRef(open.get(0).alias(), label) : null;
    }

    private static boolean isComputedOverRows(Expr expr) {
        return Trees.hasAggregate(expr) || Trees.hasWindow(expr);
    }

    private @Nullable Expr own(String label, TokenCursor name) throws UnparsedException {
        Expr found = find(preferred, label, name);
        found = found != null ? found : find(names.fields(), label, name);
        return found != null ? found : find(aliases, label, name);
    }

    private @Nullable Expr qualified(List<String> parts, String label, TokenCursor name) throws UnparsedException {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Relation relation = scope.relation(parts.get(parts.size() - 2), name);
            Expr found = relation == null ? null : find(relation.fields(), label, name);
            if (relation != null && (found != null || relation.open())) {
                binder.qualify(relation, name.remaining().subList(0, 2 * parts.size() - 3));
                return found != null ? found : new Expr.ColumnRef(relation.alias(), label);
            }
        }
        return null;
    }

    /** The relation of this query with that name. MySQL minds the case of such names on some systems only. */
    @Nullable
    Relation relation(String qualifier, TokenCursor where) throws UnparsedException {
        Relation exact = null;
        Relation similar = null;
        for (Relation relation : names.relations()) {
            if (relation.name().equals(qualifier)) {
                if (exact != null) {
                    throw where.error("Ambiguous table " + qualifier);
                }
                exact = relation;
            } else if (sameName(relation.name(), qualifier) && !isKnownOutside(qualifier)) {
                similar = relation;
            }
        }
        return exact != null ? exact : similar;
    }

    private boolean isKnownOutside(String qualifier) {
        return outer != null
                && (outer.names.relations().stream().anyMatch(relation -> relation.name().equals(qualifier))
                        || outer.isKnownOutside(qualifier));
    }
}
