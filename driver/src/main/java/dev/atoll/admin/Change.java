package dev.atoll.admin;

import dev.atoll.admin.Step.Action;
import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Placement;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.catalog.View;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.LayoutErrors;
import dev.atoll.exec.Context;
import dev.atoll.store.CatalogStore;
import dev.atoll.transaction.Coordinator;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A change to sites and catalog that happens wholly or not at all. It keeps a working catalog, stores how to undo each
 * thing before doing it, and puts off what cannot be undone until it is decided.
 *
 * <p>Usually it is one statement, and decides itself. Inside the application's transaction it spans all of that
 * transaction's DDL and is decided by its commit; at the sites that are {@linkplain Workplace#isEnlisted enlisted},
 * everything is then simply done at once.
 */
public final class Change {
    private static final Logger LOG = LoggerFactory.getLogger(Change.class);

    private record Checkpoint(long mark, Catalog catalog, Set<TableName> withheld, int steps) {}

    private final Admin admin;
    private final ChangeLock lock;
    private final Catalog base;
    private final @Nullable Coordinator transaction;
    private final String id;
    private final List<List<Step>> undo = new ArrayList<>();
    private final List<List<Step>> finish = new ArrayList<>();

    /** The tables that others know to be frozen, or do not know at all. */
    private final Set<TableName> withheld = new HashSet<>();

    /** Those that earlier statements of the transaction withheld. */
    private final Set<TableName> earlier = new HashSet<>();

    /** The tables that the current statement has frozen or made. */
    private final Set<TableName> inHand = new LinkedHashSet<>();

    /** The state after each statement of the transaction, the latest first. */
    private final Deque<Checkpoint> checkpoints = new ArrayDeque<>();

    private final Set<TableName> leaving = new HashSet<>();

    private Catalog catalog;
    private Context context;
    private long number;
    private PhysicalNames names;
    private Workplace sites;
    private boolean stored;

    /** @param enlisted whether it is to be part of the transaction of the context */
    Change(Admin admin, ChangeLock lock, Catalog base, Context context, boolean enlisted) {
        this.context = context;
        this.admin = admin;
        this.lock = lock;
        this.base = base;
        transaction = enlisted ? context.coordinator() : null;
        catalog = base;
        number = base.version() + 1;
        id = String.valueOf(number);
        names = new PhysicalNames(dialect(), number);
        sites = new Workplace(admin, catalog, transaction);
    }

    public Admin admin() {
        return admin;
    }

    /** That of the statement which is running. */
    public Context context() {
        return context;
    }

    /** The names of the working catalog, as the caller's session means them. */
    public PlainTables tables() {
        return new PlainTables(admin, catalog, context.coordinator(), true);
    }

    /** Reads or writes rows under the working catalog. */
    public interface RowWork {
        void run(Context context) throws SQLException;
    }

    /** Outside the caller's transaction it has a coordinator of its own, which no state of the session affects. */
    public void withRows(RowWork work) throws SQLException {
        if (transaction != null) {
            work.run(context(transaction));
            return;
        }
        try (Coordinator own = admin.transactions().open()) {
            own.setIsolation(Connection.TRANSACTION_READ_COMMITTED);
            work.run(context(own));
        }
    }

    /** The caller's context, with the working catalog. */
    public Context context(Coordinator coordinator) {
        return new Context(
                catalog,
                new Placement(catalog, context.placement().collations()),
                coordinator,
                context.pools(),
                context.statistics(),
                context.settings(),
                context.cancellation(),
                true);
    }

    /** The catalog as the change has made it so far. Its names are those that hold at the sites now. */
    public Catalog catalog() {
        return catalog;
    }

    public void update(Catalog changed) {
        catalog = changed;
    }

    public Dialect dialect() {
        return Dialect.of(base.dialect());
    }

    public PhysicalNames names() {
        return names;
    }

    public Workplace sites() {
        return sites;
    }

    public @Nullable Coordinator transaction() {
        return transaction;
    }

    /** Whether the caller's transaction may have written this table's copies at the site. */
    public boolean isUncommitted(TableName table, String site) {
        return sites.isEnlisted(site) || earlier.contains(table);
    }

    /** Whether an earlier statement of the transaction has changed the table. */
    public boolean isFromEarlier(TableName table) {
        return earlier.contains(table);
    }

    /** Puts a table whose copies are new, or frozen, into the working catalog. */
    public void put(Table table) {
        catalog = catalog.withTable(table.withEpoch(number + 1).withState(Table.State.DISTRIBUTED));
        withheld.add(table.name());
        inHand.add(table.name());
    }

    /** Takes a table whose rows are in its shell, or a view, out of the working catalog. */
    public void makePlain(TableName name) {
        catalog = catalog.withoutTable(name).withoutView(name);
        leaving.add(name);
    }

    /** Stores steps that undo what is about to be done. */
    public void onUndo(List<Step> steps) throws SQLException {
        List<Step> needed =
                steps.stream().filter(step -> !sites.isEnlisted(step.site())).toList();
        if (!needed.isEmpty()) {
            undo.add(needed);
            store(UnaryOperator.identity());
        }
    }

    /** Adds a stage of steps for when the change is decided. */
    public void onFinish(List<Step> steps) throws SQLException {
        sites.run(steps.stream().filter(step -> sites.isEnlisted(step.site())).toList());
        finish.add(steps.stream().filter(step -> !sites.isEnlisted(step.site())).toList());
        finish.remove(List.<Step>of());
    }

    /**
     * Stops all writes to these tables, and waits for those under way. Readers are told the new names first and can
     * use them at once, so they are held up only for as long as a lock is being waited for.
     *
     * @param plain tables to take into the catalog, with their rows still in their shells
     */
    public void freeze(Collection<TableName> distributed, Collection<Table> plain, Collection<View> views)
            throws SQLException {
        record Handover(Table table, Copy copy, String frozen, boolean plain) {}
        List<Handover> handovers = new ArrayList<>();
        List<Table> announced = new ArrayList<>();
        for (TableName name : distributed) {
            if (inHand.contains(name)) {
                continue;
            }
            boolean known = !withheld.contains(name);
            UnaryOperator<Copy> refence =
                    copy -> new Copy(copy.site(), copy.table(), names.frozen(copy.fencedName()), copy.current());
            Table table = catalog.table(name);
            Predicate<Copy> due = copy -> known || sites.isEnlisted(copy.site());
            Tables.copies(table).stream()
                    .filter(due)
                    .forEach(copy -> handovers.add(
                            new Handover(table, copy, refence.apply(copy).fencedName(), false)));
            put(Tables.withCopies(table, copy -> due.test(copy) ? refence.apply(copy) : copy));
            if (known && !Tables.copies(table).stream().allMatch(copy -> sites.isEnlisted(copy.site()))) {
                announced.add(
                        Tables.withCopies(table, copy -> sites.isEnlisted(copy.site()) ? copy : refence.apply(copy)));
            }
        }
        for (Table table : plain) {
            String frozen = sites.home().names().qualified(table.name().schema(), names.frozenPlain(table.name()));
            handovers.add(new Handover(table, table.layout().fragments().get(0).primary(), frozen, true));
            put(Tables.inShell(table.withShell(frozen)));
            if (transaction == null) {
                announced.add(catalog.table(table.name()));
            }
        }
        if (handovers.isEmpty()) {
            return;
        }
        List<Handover> shared = handovers.stream()
                .filter(one -> !sites.isEnlisted(one.copy().site()))
                .toList();
        // Finds a site that is down before anything has changed.
        sites.forEach(handovers, one -> one.copy().site(), (ddl, one) -> {});
        onUndo(shared.stream()
                .flatMap(one -> one.plain()
                        ? Stream.of(
                                Step.of(Site.HOME, Action.DROP_ALIAS, one.frozen()),
                                Step.of(
                                        Site.HOME,
                                        Action.RENAME,
                                        one.frozen(),
                                        one.copy().table()))
                        : Stream.of(Step.thaw(
                                base,
                                base.tables().getOrDefault(one.table().name(), one.table()),
                                one.copy(),
                                one.frozen())))
                .toList());
        sites.forEach(
                shared,
                one -> one.copy().site(),
                (ddl, one) -> ddl.announce(one.frozen(), one.copy().fencedName()));
        if (!announced.isEmpty()) {
            store(latest -> announce(latest, announced, transaction == null ? views : List.of()));
        }
        sites.forEach(handovers, one -> one.copy().site(), (ddl, one) -> {
            if (one.plain()) {
                ddl.rename(one.copy().table(), one.frozen());
            } else {
                ddl.freeze(one.copy(), one.frozen());
            }
        });
    }

    private Catalog announce(Catalog latest, List<Table> tables, Collection<View> views) {
        Catalog next = latest;
        for (Table table : tables) {
            next = next.withTable(table.withEpoch(number).withState(Table.State.FROZEN));
        }
        for (View view : views) {
            next = next.withView(view);
        }
        return next;
    }

    /** Ends a statement inside the application's transaction. */
    void endStatement() throws SQLException {
        sites.run(thaws(inHand).stream()
                .filter(step -> sites.isEnlisted(step.site()))
                .toList());
        // Storing the intent takes the catalog's version past this statement's numbers, where later changes start.
        do {
            storeOutcome(number);
        } while (admin.store().current().version() <= number);
        lock.mark(sites.home().connection(), number);
        checkpoints.push(new Checkpoint(number, catalog, Set.copyOf(withheld), steps()));
    }

    private void storeOutcome(long mark) throws SQLException {
        List<List<Step>> stages = new ArrayList<>(finish);
        stages.add(thaws(withheld).stream()
                .filter(step -> !sites.isEnlisted(step.site()))
                .toList());
        Intent intent = Intent.running(mark, base, catalog, undo, stages);
        publish(latest -> intent.storedIn(latest, id));
    }

    private int steps() {
        return undo.size() + finish.size();
    }

    /** Begins another statement of the same transaction. */
    void nextStatement(Context next) {
        context = next;
        earlier.addAll(withheld);
        for (Site site : admin.store().current().sites().values()) {
            catalog = catalog.withSite(site);
        }
        number = Math.max(number + 2, admin.store().current().version() + 1);
        names = new PhysicalNames(dialect(), number);
        sites = new Workplace(admin, catalog, transaction);
        inHand.clear();
    }

    /**
     * Goes back to the last statement that a rollback to a savepoint has left standing.
     *
     * @return false if a later one has been at work where the rollback does not reach
     */
    boolean rewind() throws SQLException {
        try (Workplace own = new Workplace(admin, catalog, transaction)) {
            while (!checkpoints.isEmpty()
                    && !lock.isMarked(
                            own.home().connection(), checkpoints.element().mark())) {
                checkpoints.pop();
            }
        }
        Checkpoint last = checkpoints.isEmpty() ? new Checkpoint(0, base, Set.of(), 0) : checkpoints.element();
        if (last.steps() != steps() && last.mark() != 0) {
            return false;
        }
        catalog = last.catalog();
        withheld.retainAll(last.withheld());
        earlier.retainAll(last.withheld());
        if (last.mark() != 0) {
            storeOutcome(last.mark());
        }
        return true;
    }

    /** Whether no statement of the transaction has made it. */
    boolean isVoid() {
        return checkpoints.isEmpty();
    }

    /** Decides a change that is not part of a transaction. */
    public void commit() throws SQLException {
        finish.add(thaws(withheld));
        if (!stored && catalog.equals(base)) {
            return;
        }
        Intent intent = Intent.running(0, base, catalog, undo, finish).withLeaving(leaving);
        publish(latest -> Settlement.commit(latest, id, intent));
    }

    /**
     * Finishes or undoes the change, whichever is due, and lets the next begin. What cannot be done now is left to
     * {@link Admin#recover}; that alters nothing about the outcome.
     */
    public void end() {
        try (lock) {
            sites.close();
            if (stored) {
                try (Workplace fresh = new Workplace(admin, admin.store().refresh(), null)) {
                    new Settlement(admin, lock, id).settle(fresh);
                }
            }
        } catch (SQLException error) {
            LOG.warn("A schema or layout change is unfinished, and will be taken up again", error);
        }
    }

    private List<Step> thaws(Collection<TableName> tables) {
        return tables.stream()
                .filter(catalog.tables()::containsKey)
                .map(catalog::table)
                .flatMap(table ->
                        Tables.copies(table).stream().map(copy -> Step.thaw(catalog, table, copy, copy.fencedName())))
                .toList();
    }

    private void store(UnaryOperator<Catalog> also) throws SQLException {
        Intent intent = Intent.running(0, base, catalog, undo, List.of());
        publish(latest -> intent.storedIn(also.apply(latest), id));
    }

    private void publish(CatalogStore.Change change) throws SQLException {
        boolean first = !stored;
        stored = true;
        admin.store().update(latest -> {
            Intent recorded = Intent.in(latest, id);
            if (recorded == null ? !first : recorded.phase() != Intent.Phase.RUNNING) {
                throw LayoutErrors.overtaken();
            }
            return change.apply(latest);
        });
    }
}
