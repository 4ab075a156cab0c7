package dev.atoll.admin;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.UniqueKey;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.dialect.TableDefinition.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the DDL of the shell of an attached table, which has no original to be its shell. */
final class AttachedShell {
    private AttachedShell() {}

    /** A column that its site counted up becomes an identity. */
    static List<String> statements(SiteDdl home, Catalog catalog, Table table, TableDefinition definition) {
        Dialect dialect = home.dialect();
        List<String> items = new ArrayList<>();
        for (Column column : definition.columns()) {
            String fill = Counters.isCounted(column, dialect)
                    ? " " + dialect.schema().identityClause()
                    : column.expression() == null
                            ? ""
                            : column.fill() == Column.Fill.GENERATED
                                    ? " " + dialect.writes().generatedAs(column.expression())
                                    : " DEFAULT " + column.expression();
            items.add(dialect.quote(column.name()) + " " + dialect.values().declare(column.type())
                    + (column.visible() ? "" : " INVISIBLE") + fill
                    + (column.onUpdate() == null ? "" : " ON UPDATE " + column.onUpdate())
                    + (column.nullable() ? " NULL" : " NOT NULL"));
        }
        for (UniqueKey key : definition.keys()) {
            items.add((key.primary() ? "PRIMARY KEY " : "UNIQUE ") + list(key.columns(), dialect));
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
        for (ForeignKey key : table.foreignKeys()) {
            statements.add("ALTER TABLE %s ADD FOREIGN KEY %s REFERENCES %s %s ON DELETE %s ON UPDATE %s"
                    .formatted(
                            shell,
                            list(key.columns(), dialect),
                            home.sql(catalog.table(key.parent()).shell()),
                            list(key.parentColumns(), dialect),
                            key.onDelete().name().replace('_', ' '),
                            key.onUpdate().name().replace('_', ' ')));
        }
        return statements;
    }

    private static String list(List<String> columns, Dialect dialect) {
        return columns.stream().map(dialect::quote).collect(Collectors.joining(", ", "(", ")"));
    }
}
