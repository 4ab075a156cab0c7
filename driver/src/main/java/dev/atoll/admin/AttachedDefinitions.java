package dev.atoll.admin;

import dev.atoll.catalog.Check;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.UniqueKey;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.SchemaReader;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.dialect.TableDefinition.Index;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the tables that are to be attached with what Atoll would have created in their place. */
final class AttachedDefinitions {
    private AttachedDefinitions() {}

    /** Each difference as a phrase that names it. */
    static List<String> problems(Change change, Table table, String siteName, String existing) throws SQLException {
        SiteDdl site = change.sites().at(siteName);
        String where = existing + " at site " + siteName;
        TableDefinition found = site.relation(existing) == SchemaReader.Relation.TABLE ? site.describe(existing) : null;
        if (found == null) {
            return List.of("there is no table " + where);
        }
        Dbms dialect = change.catalog().dialect();
        UnaryOperator<String> there = column ->
                site.names().parse(site.dialect().columnAt(column, dialect)).name();
        List<String> expected =
                Tables.columnNames(table.columns()).stream().map(there).toList();
        if (!expected.equals(Tables.columnNames(found.columns()))) {
            return List.of(
                    "%s has the columns %s, not %s".formatted(where, Tables.columnNames(found.columns()), expected));
        }
        List<String> problems = new ArrayList<>();
        for (int i = 0; i < expected.size(); i++) {
            difference(table.columns().get(i), found.columns().get(i), site.dialect(), dialect)
                    .ifPresent(problem -> problems.add(where + ": " + problem));
        }
        Set<Set<String>> keys = new HashSet<>();
        table.keys().forEach(key -> keys.add(key.columns().stream().map(there).collect(Collectors.toSet())));
        if (!keys.equals(
                found.keys().stream().map(key -> Set.copyOf(key.columns())).collect(Collectors.toSet()))) {
            problems.add(where + " must have exactly the keys " + keys);
        }
        SchemaReader reader = site.dialect().schema().reader();
        TableName local = site.names().parse(existing);
        Set<String> checks = found.checks().stream().map(Check::expression).collect(Collectors.toSet());
        table.checks().stream()
                .filter(check -> site.dialect().dbms() == dialect && !checks.contains(check.expression()))
                .forEach(check -> problems.add(where + " lacks the check " + check.expression()));
        reader.obstacles(site.connection(), local).forEach(obstacle -> problems.add(where + " has " + obstacle));
        if (!found.foreignKeys().isEmpty()
                || !reader.children(site.connection(), local).isEmpty()) {
            problems.add(where + " has foreign keys to or from it; drop them, and add them through Atoll afterwards");
        }
        for (Table other : change.catalog().tables().values()) {
            if (Tables.copies(other).stream()
                    .anyMatch(copy -> copy.site().equals(siteName)
                            && Stream.of(copy.table(), copy.fencedName())
                                    .map(site.names()::parse)
                                    .anyMatch(local::equals))) {
                problems.add(where + " is a fragment of " + other.name());
            }
        }
        return problems;
    }

    private static Optional<String> difference(Column global, Column found, Dialect site, Dbms dialect) {
        ColumnType stored = site.values().storage(global.type(), dialect).orElseThrow();
        boolean own = site.dbms() == dialect;
        boolean sameType = own
                ? stored.equals(found.type())
                : site.values().declare(stored).equalsIgnoreCase(site.values().declare(found.type()));
        if (found.fill() == Column.Fill.GENERATED || global.fill() == Column.Fill.GENERATED) {
            return Optional.of("column " + found.name() + " is generated, which an attached table's cannot be");
        } else if (!sameType || global.nullable() != found.nullable()) {
            return Optional.of("column %s must be %s%s"
                    .formatted(found.name(), site.values().declare(stored), global.nullable() ? "" : " NOT NULL"));
        }
        boolean sameValues = (Counters.isCounted(global, Dialect.of(dialect))
                        || Objects.equals(global.expression(), found.expression()))
                && Objects.equals(global.onUpdate(), found.onUpdate())
                && global.visible() == found.visible();
        return !own || sameValues ? Optional.empty() : Optional.of("column " + found.name() + " has another default");
    }

    /** What depends on the table that has the global name at {@code home}, and would not survive its renaming. */
    static List<String> ties(SiteDdl home, String table) throws SQLException {
        SchemaReader reader = home.dialect().schema().reader();
        TableName local = home.names().parse(table);
        List<String> ties = new ArrayList<>(reader.obstacles(home.connection(), local));
        reader.readers(home.connection(), local).forEach(view -> ties.add("view " + view.name()));
        reader.children(home.connection(), local).forEach(child -> ties.add("a foreign key from " + child.name()));
        Objects.requireNonNull(home.describe(table))
                .foreignKeys()
                .forEach(key -> ties.add("foreign key " + key.name()));
        return ties.stream()
                .map(tie -> table + " at home has " + tie + "; drop that for now")
                .toList();
    }

    /** The statements that create a shell. A column that its site counted up becomes an identity. */
    static List<String> createStatements(SiteDdl home, Table table, TableDefinition definition) {
        Dialect dialect = home.dialect();
        List<String> items = new ArrayList<>();
        for (Column column : definition.columns()) {
            String fill = Counters.isCounted(column, dialect)
                    ? " " + dialect.schema().identityClause()
                    : column.expression() == null ? "" : " DEFAULT " + column.expression();
            items.add(dialect.quote(column.name()) + " " + dialect.values().declare(column.type())
                    + (column.visible() ? "" : " INVISIBLE") + fill
                    + (column.onUpdate() == null ? "" : " ON UPDATE " + column.onUpdate())
                    + (column.nullable() ? " NULL" : " NOT NULL"));
        }
        for (UniqueKey key : definition.keys()) {
            String columns = key.columns().stream().map(dialect::quote).collect(Collectors.joining(", "));
            items.add((key.primary() ? "PRIMARY KEY (" : "UNIQUE (") + columns + ")");
        }
        definition.checks().forEach(check -> items.add("CHECK (" + check.expression() + ")"));
        String shell = home.sql(table.shell());
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE " + shell + " (" + String.join(", ", items) + ")"
                + dialect.schema().tableOptions());
        for (Index index : definition.indexes()) {
            if (!index.isKey()) {
                // The model may be at home too, and have the index's own name there.
                String name = home.names().parse(table.shell()).name() + "_index" + statements.size();
                statements.add(
                        "CREATE " + index.keyword() + " " + dialect.quote(name) + " ON " + shell + " " + index.body());
            }
        }
        return statements;
    }
}
