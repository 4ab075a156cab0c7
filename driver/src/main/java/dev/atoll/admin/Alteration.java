package dev.atoll.admin;

import dev.atoll.admin.Step.Action;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.ForeignKey;
import dev.atoll.catalog.Fragment;
import dev.atoll.catalog.Layout;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.View;
import dev.atoll.dialect.Grant;
import dev.atoll.dialect.Schemas;
import dev.atoll.dialect.TableDefinition;
import dev.atoll.dialect.TableDefinition.Index;
import dev.atoll.exec.write.apply.BulkWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Alters a distributed table. The statement runs on the empty shell, and the difference that it made there is carried
 * to the fragments in the cheapest way that gives the same: by DDL on each copy; by copying the rows into new ones; or,
 * where values must be computed or checked, by first gathering the rows in the shell and running the statement on them.
 */
final class Alteration {
    private static final String TRIAL = "SAVEPOINT atoll_trial";

    private final Change change;
    private final DdlText ddl;
    private final TableName name;
    private final AlterActions actions;
    private final SiteDdl home;
    private long count;

    Alteration(Change change, DdlText ddl, TableName name) throws SQLException {
        this.change = change;
        this.ddl = ddl;
        this.name = name;
        actions = new AlterActions(ddl.actions());
        home = change.sites().home();
    }

    /** Returns the update count. */
    long run() throws SQLException {
        Set<TableName> involved = Tables.withNeighbours(change.catalog(), List.of(name));
        Shells.of(change, ddl).references().stream()
                .filter(change.catalog().tables()::containsKey)
                .forEach(involved::add);
        Builder.requireNoLocalDependents(change, change.catalog().table(name));
        change.freeze(involved, List.of(), List.of());
        Catalog frozen = change.catalog();
        Table old = frozen.table(name);
        Counters.raise(change, old);
        Definitions definitions = new Definitions(home, frozen);
        TableDefinition before = definitions.require(old);
        List<Grant> grants = home.grants(old.shell());
        Views views = new Views(change);
        List<View> readers = views.readers(List.of(old.shell()));
        List<Step> restore = Shells.restoring(change, List.of(old), readers);
        change.onUndo(restore);
        if (change.transaction() != null) {
            home.execute(TRIAL);
        }
        Shells shells = Shells.of(change, ddl);
        shells.alter(List.of(name));

        definitions.requireNoObstacles(name, old.shell());
        TableDefinition after = definitions.require(old);
        Difference difference = new Difference(before, after, actions.successors(before.columns(), after.columns()));
        Table fresh = Definitions.table(name, old.shell(), after, UnaryOperator.identity());
        Layout layout = new LayoutBinder(frozen, fresh).refit(old.layout(), difference.successors());
        Blueprint.requireStorable(frozen, fresh.withLayout(layout));
        boolean inPlace = !actions.rewritesRows() && fitsInPlace(old, difference);
        boolean gather = (actions.rewritesRows()
                        || difference.needsRows(change.dialect(), inPlace)
                        || !checkForeignKeys(old, difference))
                && !new RowSource(change, old).isEmpty();
        List<Table> gathered = gather ? gather(old, after, restore, shells) : List.of();

        Relayout relayout = new Relayout(change);
        if (gather) {
            relayout.rebuild(
                    name, new Relayout.Source(fresh, Relayout.unchanged(fresh).origins(), difference.successors()));
        } else if (!inPlace) {
            Map<String, String> origins = new HashMap<>();
            difference.successors().forEach((from, to) -> origins.put(to, from));
            relayout.rebuild(name, new Relayout.Source(old, origins, difference.successors()));
        }
        if (inPlace && !gather) {
            change.put(fresh.withKeys(old.keys()).withLayout(withCopiesOf(old.layout(), layout)));
            alterCopies(difference);
            Privileges.carry(change, change.catalog().table(name), grants);
        } else {
            change.put(fresh.withLayout(old.layout()));
        }
        for (Table child : Tables.referencing(frozen, name)) {
            if (!child.name().equals(name)) {
                change.put(child.withForeignKeys(definitions.require(child).foreignKeys()));
            }
        }
        views.reread(readers);
        Rules.apply(change, relayout, name);
        relayout.run();
        if (ddl.has("RESTART") || ddl.has("AUTO_INCREMENT")) {
            Counters.forget(change, old);
        }
        change.onFinish(ShellLoader.emptying(gathered));
        for (Table table : change.transaction() == null ? List.<Table>of() : gathered) {
            home.dialect().schema().revalidate(home.connection(), home.names().parse(table.shell()));
        }
        return count;
    }

    private boolean fitsInPlace(Table old, Difference difference) {
        Catalog catalog = change.catalog();
        boolean foreign = Tables.copies(old).stream().anyMatch(copy -> !catalog.speaksDialect(copy.site()));
        boolean linked = old.foreignKeys().stream().anyMatch(ForeignKey::local)
                || Tables.referencing(catalog, name).stream()
                        .flatMap(child -> child.foreignKeys().stream())
                        .anyMatch(key -> key.local() && key.parent().equals(name));
        // At a site that is not enlisted, the transaction would go on using copies that lack part of its change, and
        // DDL on those that it has written would wait for it.
        boolean unchanged = difference.before().equals(difference.after());
        boolean awkward = change.transaction() != null
                && foreign
                && (!difference.droppedColumns().isEmpty() || change.isFromEarlier(name));
        // An attached table's checks and indexes have names of their own, by which Atoll could not find them.
        boolean named =
                Tables.copies(old).stream().anyMatch(copy -> !copy.table().startsWith(PhysicalNames.PREFIX));
        awkward |= named
                && !(difference.droppedChecks().isEmpty()
                        && difference.droppedIndexes().isEmpty()
                        && difference.droppedColumns().isEmpty());
        return unchanged || (!awkward && difference.fitsInPlace(foreign, linked));
    }

    /** Checks the rows against new foreign keys. False if that takes values which the rows do not have yet. */
    private boolean checkForeignKeys(Table old, Difference difference) throws SQLException {
        for (ForeignKey key : difference.addedForeignKeys()) {
            Table parent = change.catalog().table(key.parent());
            if (!key.columns().stream()
                            .allMatch(column ->
                                    column.equals(difference.successors().get(column)))
                    || parent.keys().stream()
                            .noneMatch(
                                    unique -> Set.copyOf(unique.columns()).equals(Set.copyOf(key.parentColumns())))) {
                return false;
            }
            AtomicLong checked = new AtomicLong();
            change.withRows(context -> new RowSource(change, old)
                    .read(rows -> context.coordinator().atomically(() -> {
                        SQLException orphan = BulkWriter.firstOrphan(context, old, key, rows);
                        if (orphan != null) {
                            throw orphan;
                        }
                        return checked.addAndGet(rows.size());
                    })));
            count = change.dialect().schema().countsCheckedRows() ? checked.get() : 0;
        }
        return true;
    }

    /** Takes the trial back, and runs the statement again on the table's rows and those of its parents. */
    private List<Table> gather(Table old, TableDefinition after, List<Step> restore, Shells shells)
            throws SQLException {
        if (change.transaction() != null) {
            home.execute("ROLLBACK TO " + TRIAL);
        }
        change.sites().run(restore);
        List<Table> tables = Stream.concat(
                        Stream.of(old.name()), after.foreignKeys().stream().map(ForeignKey::parent))
                .distinct()
                .map(change.catalog()::table)
                .toList();
        new ShellLoader(change).load(tables, false);
        count = shells.alter(List.of(name));
        return tables;
    }

    private void alterCopies(Difference difference) throws SQLException {
        record Addition(FragmentDdl copy, Schemas.Work work) {}
        Table table = change.catalog().table(name);
        List<Addition> additions = new ArrayList<>();
        List<Step> undo = new ArrayList<>();
        List<Step> finish = new ArrayList<>();
        for (FragmentDdl copy : FragmentDdl.of(change, table)) {
            String site = copy.site();
            String fenced = copy.copy().fencedName();
            Map<String, String> kept = new HashMap<>();
            for (Column column : difference.addedColumns()) {
                if (copy.holds(List.of(column.name()))) {
                    undo.add(Step.of(site, Action.DROP_COLUMN, fenced, copy.quote(column.name())));
                    additions.add(new Addition(copy, () -> copy.addColumn(column)));
                }
            }
            for (Index index : difference.addedIndexes()) {
                String indexName = change.names().constraint(index.name());
                kept.put(index.name(), indexName);
                undo.add(0, Step.of(site, Action.DROP_INDEX, fenced, indexName, ""));
                additions.add(new Addition(copy, () -> copy.createIndex(index, indexName)));
            }
            for (ForeignKey key : difference.addedForeignKeys()) {
                String indexName = change.names().constraint("link");
                undo.add(0, Step.of(site, Action.DROP_INDEX, fenced, indexName, ""));
                additions.add(new Addition(copy, () -> copy.indexLink(difference.after(), key.columns(), indexName)));
            }
            // The alias lists the columns.
            finish.add(Step.of(site, Action.DROP_ALIAS, copy.copy().table()));
            difference
                    .droppedChecks()
                    .forEach(check -> finish.add(
                            Step.of(site, Action.DROP_CONSTRAINT, fenced, PhysicalNames.stem(check.name()), "")));
            difference
                    .droppedIndexes()
                    .forEach(index -> finish.add(Step.of(
                            site,
                            Action.DROP_INDEX,
                            fenced,
                            PhysicalNames.stem(index.name()),
                            kept.getOrDefault(index.name(), ""))));
            difference
                    .droppedColumns()
                    .forEach(column -> finish.add(Step.of(site, Action.DROP_COLUMN, fenced, copy.quote(column))));
            difference.changedColumns().stream()
                    .filter(column -> copy.holds(List.of(column.name())))
                    .flatMap(column -> copy.setDefault(column).stream())
                    .forEach(statement -> finish.add(Step.of(site, Action.RUN, statement)));
        }
        change.onUndo(undo);
        change.sites()
                .forEach(
                        additions,
                        addition -> addition.copy().site(),
                        (site, addition) -> addition.work().run());
        change.onFinish(finish);
    }

    /** The refitted layout, with the old one's fragment names and copies. */
    private static Layout withCopiesOf(Layout old, Layout refitted) {
        Iterator<Fragment> next = old.fragments().iterator();
        return refitted.withFragments(fragment -> {
            Fragment same = next.next();
            return new Fragment(same.name(), fragment.columns(), same.copies(), same.generates());
        });
    }
}
