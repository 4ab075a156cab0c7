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

/** What is shared by the binding of all parts of one statement: its aliases, its tables and its template. */
final class Binder {
    private final Dialect dialect;
    private final Schema schema;
    private final UniqueNames aliases = new UniqueNames();
    private final Map<TableName, Table> tables = new LinkedHashMap<>();
    /** The targets that cannot have an alias in the template, by their alias in the tree. */
    private final Map<String, From.Scan> unaliased = new HashMap<>();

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

    /** Keeps a column's qualifier valid in the template, where its table has another name and no schema. */
    void qualify(Relation relation, List<Token> qualifier) {
        From.Scan target = unaliased.get(relation.alias());
        if (target != null) {
            template.replace(qualifier, new Template.TableGap(target, ""));
        } else if (qualifier.size() > 1) {
            template.replace(qualifier, new Template.Text(dialect.quote(relation.name())));
        }
    }

    /** Binds the name of a table or view. {@code aliasable} is whether SQL allows an alias at this place. */
    FromBinder.Bound named(SourceSyntax source, boolean aliasable) throws SQLException {
        List<String> parts = source.name().copy().qualifiedName();
        String name = source.alias() != null ? source.alias().name(dialect) : parts.get(parts.size() - 1);
        String suffix = source.alias() == null && aliasable ? " AS " + dialect.quote(name) : "";
        View view = schema.view(parts);
        if (view != null) {
            return view(view, source, name, suffix);
        }
        Table table = schema.table(parts);
        if (table == null) {
            throw source.name().error("Unknown table " + String.join(".", parts));
        }
        From.Scan scan = new From.Scan(alias(name), table);
        tables.putIfAbsent(table.name(), table);
        template.replace(source.name().remaining(), new Template.TableGap(scan, suffix));
        if (!aliasable) {
            unaliased.put(scan.alias(), scan);
        }
        return FromBinder.Bound.of(scan, name, fields(table, scan.alias()), source.columns());
    }

    static List<Field> fields(Table table, String alias) {
        List<Field> fields = new ArrayList<>();
        for (Column column : table.columns()) {
            fields.add(new Field(column.name(), new Expr.ColumnRef(alias, column.name()), column.visible()));
        }
        return fields;
    }

    private FromBinder.Bound view(View view, SourceSyntax source, String name, String suffix) throws SQLException {
        if (++viewDepth > Limits.NESTING) {
            throw source.name().error("Views nest more than " + Limits.NESTING + " deep");
        }
        String alias = alias(name);
        TokenCursor definition = TokenCursor.of(view.query(), dialect);
        List<Token> tokens = definition.remaining();
        TemplateBuilder enclosing = template;
        template = new TemplateBuilder(view.query(), tokens);
        QueryBinder.Bound query = QueryBinder.whole(definition, Scope.root(this).inner(Namespace.EMPTY));
        List<Template.Part> text = template.parts(tokens.get(tokens.size() - 1).end());
        template = enclosing;
        viewDepth--;
        template.replace(source.name().remaining(), TemplateBuilder.viewGap(view, text, suffix, dialect));
        List<Field> fields = FromBinder.relabel(query.fields(alias), view.columns(), source.name());
        return FromBinder.Bound.of(new From.Derived(alias, query.query(), false), name, fields, source.columns());
    }
}
