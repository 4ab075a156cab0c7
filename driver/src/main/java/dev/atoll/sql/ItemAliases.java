package dev.atoll.sql;

import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Lexicon.Trait;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts items' aliases back into {@code HAVING} and {@code ORDER BY}. MySQL accepts {@code SELECT a / 10 AS x ...
 * GROUP BY x HAVING x > 1}, but not {@code HAVING a / 10 > 1}: it does not see that the column is only used as grouped.
 */
final class ItemAliases {
    private ItemAliases() {}

    /** The position of the item with this expression, or -1. */
    static int indexOf(Expr bare, Query.Select select) {
        for (int i = 0; i < select.items().size(); i++) {
            if (Trees.unwrap(select.items().get(i).expr()).equals(bare)) {
                return i;
            }
        }
        return -1;
    }

    static List<Expr> inHaving(List<Expr> conjuncts, Query.Select select, Dialect dialect) {
        if (conjuncts.isEmpty() || !dialect.lexicon().has(Trait.HAVING_PREFERS_ALIAS)) {
            return conjuncts;
        }
        Set<String> hiding = columnNames(select.grouping().keys().stream());
        return conjuncts.stream()
                .map(conjunct -> aliased(conjunct, select, hiding, dialect))
                .toList();
    }

    static Expr inOrder(Expr key, Query.Select select, Dialect dialect) {
        boolean needed = key instanceof Expr.Node
                && dialect.lexicon().has(Trait.ALIASES_IN_KEYS)
                && (select.distinct() || !select.grouping().keys().isEmpty() || Trees.isVolatile(key, dialect))
                && indexOf(Trees.unwrap(key), select) < 0;
        return needed ? aliased(key, select, allColumnNames(select), dialect) : key;
    }

    private static Expr aliased(Expr expr, Query.Select select, Set<String> hiding, Dialect dialect) {
        boolean grouping = expr instanceof Expr.Node call && call.name().equals("GROUPING");
        if ((Trees.isAggregate(expr) && !grouping) || !(expr instanceof Expr.Node || expr instanceof Expr.Subquery)) {
            return expr;
        }
        int index = indexOf(expr, select);
        if (index >= 0) {
            String name = select.items().get(index).name();
            if (!hiding.contains(name.toLowerCase(Locale.ROOT))) {
                return Trees.keyword(dialect.quote(name));
            }
        }
        return expr instanceof Expr.Node node && node.kind() != Expr.Kind.WINDOW
                ? node.withOperands(node.operands().stream()
                        .map(operand -> aliased(operand, select, hiding, dialect))
                        .toList())
                : expr;
    }

    private static Set<String> allColumnNames(Query.Select select) {
        Set<String> names = columnNames(Contents.of(select).exprs().stream());
        for (From.Source source : Trees.sources(select.from())) {
            if (source instanceof From.Scan scan) {
                scan.table().columns().forEach(column -> names.add(column.name().toLowerCase(Locale.ROOT)));
            } else if (source instanceof From.Derived derived) {
                derived.query().names().forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
            }
        }
        return names;
    }

    private static Set<String> columnNames(Stream<Expr> exprs) {
        return exprs.filter(Expr.ColumnRef.class::isInstance)
                .map(column -> ((Expr.ColumnRef) column).name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
