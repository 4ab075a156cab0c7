package dev.atoll.admin;

import dev.atoll.admin.Step.Action;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Grant;
import dev.atoll.dialect.SchemaReader;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.error.LayoutErrors;
import dev.atoll.exec.write.apply.BulkWriter;
import dev.atoll.exec.write.apply.Claims;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates and fills the new copies of the working catalog's tables. Nobody else knows their names yet. */
final class Builder {
    private final Change change;

    Builder(Change change) {
        this.change = change;
    }

    void create(List<TableName> names, Map<TableName, TableDefinition> definitions) throws SQLException {
        List<Table> tables = names.stream().map(change.catalog()::table).toList();
        change.onUndo(dropping(
                tables.stream().flatMap(table -> Tables.copies(table).stream()).toList()));
        for (Table table : tables) {
            List<Grant> grants = change.sites().home().grants(table.shell());
            change.sites().forEach(FragmentDdl.of(change, table), FragmentDdl::site, (site, copy) -> {
                copy.create();
                if (isIndexedFirst(copy)) {
                    copy.createIndexes(Objects.requireNonNull(definitions.get(table.name())));
                }
                site.grant(copy.copy().fencedName(), copy.grants(grants), true);
            });
            createClaims(table);
            Privileges.admit(change, grants);
        }
    }

    void createClaims(Table table) throws SQLException {
        List<Grant> grants = Privileges.onClaims(change.sites().home().grants(table.shell()));
        change.sites().forEach(Tables.claimCopies(table), Copy::site, (site, copy) -> {
            FragmentDdl.createTable(site, copy, table.name(), Claims.definition(site.dialect()));
            site.grant(copy.fencedName(), grants, true);
        });
    }

    /** Steps that drop new copies. */
    static List<Step> dropping(List<Copy> copies) {
        return copies.stream()
                .map(copy -> Step.of(copy.site(), Action.DROP, copy.fencedName()))
                .toList();
    }

    /** Parents must be filled before the tables that derive from them. */
    void fill(TableName name, Relayout.Source source, TableDefinition definition) throws SQLException {
        Table table = change.catalog().table(name);
        int[] origins = table.columns().stream()
                .mapToInt(column -> source.rows().indexOf(source.origins().getOrDefault(column.name(), "")))
                .toArray();
        AtomicLong count = new AtomicLong();
        change.withRows(context -> new RowSource(change, source.rows()).read(rows -> {
            Relayout.Converter converter = source.converter();
            List<@Nullable Object[]> batch = converter != null
                    ? converter.convert(rows)
                    : rows.stream().map(row -> Tables.pick(row, origins)).toList();
            context.coordinator().atomically(() -> {
                BulkWriter.load(context, table, batch);
                return count.addAndGet(batch.size());
            });
        }));
        change.sites().forEach(FragmentDdl.of(change, table), FragmentDdl::site, (site, copy) -> {
            if (!isIndexedFirst(copy)) {
                copy.createIndexes(definition);
                if (count.get() > 0) {
                    copy.analyze();
                }
            }
        });
    }

    /** Indexes are built faster afterwards, but not by another connection than the one whose rows are uncommitted. */
    private boolean isIndexedFirst(FragmentDdl copy) {
        return change.transaction() != null && !change.sites().isEnlisted(copy.site());
    }

    /** Makes the sites' own foreign keys those that the working catalog calls local. */
    void linkForeignKeys(Catalog before, Set<TableName> affected, Set<TableName> rebuilt) throws SQLException {
        record Link(FragmentDdl child, ForeignKey key, String name, Copy parent) {}
        List<Link> links = new ArrayList<>();
        List<Step> undo = new ArrayList<>();
        List<Step> finish = new ArrayList<>();
        for (TableName name :
                Stream.concat(affected.stream(), rebuilt.stream()).distinct().toList()) {
            Table table = change.catalog().table(name);
            List<ForeignKey> present = rebuilt.contains(name)
                    ? List.of()
                    : before.table(name).foreignKeys().stream()
                            .filter(key -> key.local() && !rebuilt.contains(key.parent()))
                            .toList();
            for (FragmentDdl copy : FragmentDdl.of(change, table)) {
                String fenced = copy.copy().fencedName();
                Map<String, String> added = new HashMap<>();
                for (ForeignKey key : table.foreignKeys()) {
                    if (key.local() && !present.contains(key)) {
                        Fragment parent = Enforcement.parentFragment(
                                change.catalog().table(key.parent()),
                                table.layout().fragments().indexOf(copy.fragment()));
                        Link link = new Link(
                                copy,
                                key,
                                change.names().constraint(key.name()),
                                parent.copyAt(copy.site()).orElseThrow());
                        links.add(link);
                        added.put(key.name(), link.name());
                        if (!rebuilt.contains(name)) {
                            undo.add(Step.of(copy.site(), Action.DROP_CONSTRAINT, fenced, link.name(), ""));
                        }
                    }
                }
                present.stream()
                        .filter(key -> !table.foreignKeys().contains(key))
                        .forEach(key -> finish.add(Step.of(
                                copy.site(),
                                Action.DROP_CONSTRAINT,
                                fenced,
                                PhysicalNames.stem(key.name()),
                                added.getOrDefault(key.name(), ""))));
            }
        }
        change.onUndo(undo);
        change.sites()
                .forEach(
                        links,
                        link -> link.child().site(),
                        (site, link) -> link.child().addForeignKey(link.key(), link.name(), link.parent()));
        change.onFinish(finish);
    }

    /** Refuses to replace copies on which a site's own applications have built views. */
    static void requireNoLocalDependents(Change change, Table table) throws SQLException {
        change.sites().forEach(Tables.copies(table), Copy::site, (site, copy) -> {
            SchemaReader reader = site.dialect().schema().reader();
            TableName stable = site.names().parse(copy.table());
            for (TableName view : reader.readers(site.connection(), stable)) {
                if (!view.name().toLowerCase(Locale.ROOT).startsWith(PhysicalNames.PREFIX)) {
                    throw LayoutErrors.localView(copy.site(), view, copy.table());
                }
            }
        });
    }
}
