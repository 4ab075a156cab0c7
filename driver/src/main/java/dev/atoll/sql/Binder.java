package dev.atoll.sql;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.View;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Namespace.Field;
import dev.atoll.sql.Namespace.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is shared by the binding of all parts of one statement: its aliases, its tables and its template. */
final class Binder {
    private final Dialect dialect;
    private final Schema schema;
    private final UniqueNames aliases = new UniqueNames();
    private final Map<TableName, Table> tables = new LinkedHashMap<>();
    /** The targets that cannot have an alias in the template, by their alias in the tree. */
    private final Map<String, From.Scan> unaliased = new HashMap<>();
    /** How each table without an alias was first written, by the last part of its name. */
    private final Map<String, List<String>> spellings = new HashMap<>();

    /** By the alias of each view that was expanded. */
    private final Map<String, CheckOption> views = new HashMap<>();

    private final Map<String, List<Expr>> viewChecks = new HashMap<>();

    /** By where their text starts: some text is bound twice, and a write must still run once. */
    private final Map<Integer, Nested> nested = new LinkedHashMap<>();

    private TemplateBuilder template;
    private int sources;
    private int viewDepth;

    Binder(Dialect dialect, Schema schema, TemplateBuilder template) {
        this.dialect = dialect;
        this.schema = schema;
        this.template = template;
    }

    Dialect dialect() {
        return dialect;
    }

    TemplateBuilder template() {
        return template;
    }

    List<Table> tables() {
        return List.copyOf(tables.values());
    }

    List<Nested> nested() {
        return List.copyOf(nested.values());
    }

    /** Gives the part that stands for these tokens. */
    Nested nest(TokenCursor tokens, Nested part) {
        return nested.computeIfAbsent(tokens.peek().start(), unseen -> part);
    }

    /** Null unless the alias is that of a view. */
    @Nullable
    CheckOption checkOption(String alias) {
        return views.get(alias);
    }

    /** Notes that a write has this source in place of a view, whose conditions its new rows must meet. */
    void reachThroughView(String alias, List<Expr> checks) {
        viewChecks.merge(alias, checks, Namespace::concat);
    }

    Map<String, List<Expr>> viewChecks() {
        return Map.copyOf(viewChecks);
    }

    Expr parameter(Token token) {
        return new Expr.Parameter(template.indexOf(token));
    }

    /** An alias that nothing else in the statement has. */
    String alias(String wanted) throws UnparsedException {
        if (++sources > Limits.SOURCES) {
            throw new UnparsedException("The statement reads more than " + Limits.SOURCES + " tables");
        }
        return aliases.take(wanted, "t");
    }

    /** The table or view with this name, if there is one. */
    @Nullable
    TableName resolve(List<String> parts) throws SQLException {
        View view = schema.view(parts);
        Table table = view == null ? schema.table(parts) : null;
        return view != null ? view.name() : table != null ? table.name() : null;
    }

    /** Keeps a column's qualifier valid in the template, where its table has another name and no schema. */
    void qualify(Relation relation, List<Token> qualifier) {
        From.Scan target = unaliased.get(relation.alias());
        if (target != null) {
            template.replace(qualifier, new Template.TableGap(target, ""));
        } else if (qualifier.size() > 1 || !relation.written().equals(relation.name())) {
            template.replace(qualifier, new Template.Text(dialect.quote(relation.written())));
        }
    }

    /** Binds the name of a table or view. {@code aliasable} is whether SQL allows an alias at this place. */
    FromBinder.Bound named(SourceSyntax source, boolean aliasable) throws SQLException {
        List<String> parts = source.name().copy().qualifiedName();
        boolean aliased = source.alias() != null;
        String name = source.alias() != null ? source.alias().name(dialect) : parts.get(parts.size() - 1);
        String alias = alias(name);
        // Tables of two schemas may share a name, which as an alias would no longer tell them apart.
        List<String> first = aliased ? null : spellings.putIfAbsent(name, parts);
        boolean shared = first != null && !(first.size() == 1 && parts.size() == 1);
        String written = shared ? alias : name;
        String suffix = !aliased && aliasable ? " AS " + dialect.quote(written) : "";
        View view = schema.view(parts);
        Table table = view == null ? schema.table(parts) : null;
        From.Source bound;
        List<Field> fields;
        if (view != null) {
            CheckOption.Definition definition = CheckOption.split(TokenCursor.of(view.query(), dialect));
            views.put(alias, definition.option());
            QueryBinder.Bound query = expand(view, definition.query(), source, suffix);
            bound = new From.Derived(alias, query.query(), false);
            fields = FromBinder.relabel(query.fields(alias), view.columns(), source.name());
        } else if (table != null) {
            bound = scan(new From.Scan(alias, table), source, suffix, aliasable);
            fields = fields(table, alias);
        } else {
            throw source.name().error("Unknown table " + String.join(".", parts));
        }
        fields = FromBinder.relabel(fields, source.columns());
        TableName stored = aliased
                ? null
                : view != null ? view.name() : Objects.requireNonNull(table).name();
        return new FromBinder.Bound(bound, Namespace.of(new Relation(name, alias, fields, false, stored, written)));
    }

    private From.Scan scan(From.Scan scan, SourceSyntax source, String suffix, boolean aliasable)
            throws UnparsedException {
        // No table inherits from a distributed one.
        if (source.only() && scan.table().state() == Table.State.PLAIN) {
            throw source.name().error("ONLY is given for a table that is not distributed");
        }
        tables.putIfAbsent(scan.table().name(), scan.table());
        template.replace(source.name().remaining(), new Template.TableGap(scan, suffix));
        if (!aliasable) {
            unaliased.put(scan.alias(), scan);
        }
        return scan;
    }

    static List<Field> fields(Table table, String alias) {
        List<Field> fields = new ArrayList<>();
        for (Column column : table.columns()) {
            fields.add(new Field(column.name(), new Expr.ColumnRef(alias, column.name()), column.visible()));
        }
        return fields;
    }

    private QueryBinder.Bound expand(View view, TokenCursor definition, SourceSyntax source, String suffix)
            throws SQLException {
        if (++viewDepth > Limits.NESTING) {
            throw source.name().error("Views nest more than " + Limits.NESTING + " deep");
        }
        List<Token> tokens = definition.remaining();
        TemplateBuilder enclosing = template;
        template = new TemplateBuilder(view.query(), tokens);
        QueryBinder.Bound query = QueryBinder.whole(definition, Scope.root(this).inner(Namespace.EMPTY));
        List<Template.Part> text = template.parts(tokens.get(tokens.size() - 1).end());
        template = enclosing;
        viewDepth--;
        template.replace(source.name().remaining(), TemplateBuilder.viewGap(view, text, suffix, dialect));
        return query;
    }
}
