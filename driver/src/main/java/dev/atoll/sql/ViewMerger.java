package dev.atoll.sql;

import dev.atoll.catalog.Table;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Namespace.Field;
import dev.atoll.sql.Namespace.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts the tables of views in their place, for a statement that writes through them. Whether the DBMS would let it is
 * not judged here.
 */
final class ViewMerger {
    private final Binder binder;
    private final TokenCursor where;

    /** What each column of a merged view stands for. */
    private final Map<Expr, Expr> columns = new HashMap<>();

    private final Map<String, From> merged = new HashMap<>();
    private final List<Expr> filter = new ArrayList<>();

    ViewMerger(Binder binder, TokenCursor where) {
        this.binder = binder;
        this.where = where.copy();
    }

    /** The clause over tables, as far as its views show their rows one for one. */
    FromBinder.Clause merge(FromBinder.Clause clause) throws UnparsedException {
        List<From> from = new ArrayList<>();
        for (From item : clause.from()) {
            from.add(Trees.replace(merge(item, false), columns::get));
        }
        List<Relation> relations = clause.names().relations().stream()
                .map(old -> new Relation(
                        old.name(), old.alias(), fields(old.fields()), old.open(), old.table(), old.written()))
                .toList();
        return new FromBinder.Clause(
                from, new Namespace(relations, fields(clause.names().fields())));
    }

    private List<Field> fields(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(field.label(), overTables(field.expr()), field.visible()))
                .toList();
    }

    /** The conditions by which the merged views choose their rows. */
    List<Expr> filter() {
        return filter;
    }

    /** The alias of the one table behind a view; any other alias as it is. */
    String table(String alias) {
        return merged.get(alias) instanceof From.Scan scan ? scan.alias() : alias;
    }

    /** The side of an outer join that may be missing stays as it is: its filter could not move to the statement's. */
    private From merge(From item, boolean checked) throws UnparsedException {
        if (item instanceof From.Join join) {
            boolean inner = join.type() == From.Type.INNER;
            return new From.Join(
                    join.type(),
                    inner || join.type() == From.Type.LEFT ? merge(join.left(), checked) : join.left(),
                    inner || join.type() == From.Type.RIGHT ? merge(join.right(), checked) : join.right(),
                    join.on());
        }
        if (item instanceof From.Derived view && view.query() instanceof Query.Select select && showsRows(select)) {
            CheckOption option = binder.checkOption(view.alias());
            return option == null ? item : merge(view.alias(), select, option, checked);
        }
        return item;
    }

    private From merge(String alias, Query.Select select, CheckOption option, boolean checked)
            throws UnparsedException {
        From tables = merge(FromBinder.crossJoin(select.from()), checked || option == CheckOption.CASCADED);
        select.items().forEach(item -> columns.put(new Expr.ColumnRef(alias, item.name()), overTables(item.expr())));
        List<Expr> conditions = select.where().stream().map(this::overTables).toList();
        filter.addAll(conditions);
        merged.put(alias, tables);
        boolean checks = checked || option != CheckOption.NONE;
        if (checks && !(tables instanceof From.Scan scan && scan.table().state() != Table.State.PLAIN)) {
            throw where.error("A view with CHECK OPTION can be changed only if it shows one distributed table");
        }
        Trees.sources(tables)
                .forEach(source -> binder.reachThroughView(source.alias(), checks ? conditions : List.of()));
        return tables;
    }

    private Expr overTables(Expr expr) {
        return Trees.replace(expr, columns::get);
    }

    private static boolean showsRows(Query.Select select) {
        return !select.from().isEmpty()
                && !select.distinct()
                && select.distinctOn().isEmpty()
                && select.grouping().equals(Query.Grouping.NONE)
                && select.having().isEmpty()
                && !select.tail().isLimited()
                && select.items().stream()
                        .noneMatch(item -> Trees.hasAggregate(item.expr()) || Trees.hasWindow(item.expr()));
    }
}
