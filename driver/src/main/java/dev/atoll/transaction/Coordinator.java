package dev.atoll.transaction;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.OuterXid;
import dev.atoll.error.TransactionErrors;
import dev.atoll.site.Parallel;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one logical connection. One thread drives it; within a statement, {@link #acquire} may be called
 * from several, and {@link #cancel} from any.
 */
public final class Coordinator implements AutoCloseable {
    /** The work of one statement. */
    public interface Work<T> {
        T run() throws SQLException;
    }

    /** Brings a site connection into the state that the application has set up. */
    public interface Hook {
        void accept(Site site, Connection connection) throws SQLException;
    }

    private final Transactions instance;
    private final Links links;
    private final CurrentStatement statement = new CurrentStatement();
    private @Nullable Hook hook;
    private boolean autoCommit = true;
    private boolean begun;
    private boolean readOnly;
    private int isolation = Connection.TRANSACTION_NONE;
    private @Nullable OuterXid outer;
    private volatile @Nullable Transaction transaction;
    private int atomicDepth;

    Coordinator(Transactions instance) {
        this.instance = instance;
        links = new Links(instance);
    }

    /**
     * Marks the start of a statement, and throws if the transaction is aborted.
     *
     * @param key equal for executions of the same statement with other values
     */
    public void startStatement(Object key) throws SQLException {
        statement.start(key);
        Transaction current = transaction;
        if (current != null && current.isAborted()) {
            throw TransactionErrors.aborted();
        }
    }

    /** A connection to the site, in the current transaction if there is one. */
    public Agent acquire(Site site, Access access) throws SQLException {
        if (access == Access.WRITE && readOnly && !instance.enforcesReadOnly(site)) {
            throw TransactionErrors.readOnly();
        }
        return inTransaction() ? acquireInTransaction(site, access) : acquireAlone(site, access);
    }

    private Agent acquireAlone(Site site, Access access) throws SQLException {
        int level = statementIsolation(site.dbms() != instance.catalog().dialect());
        Link link = links.take(site);
        boolean commitsOnClose = access == Access.WRITE && link.commitsInTurn();
        try {
            link.configure(!commitsOnClose, level, readOnly);
            link.limitLockWaits(Transaction.lockTimeoutAt(link, instance.catalog()));
        } catch (SQLException e) {
            links.release(link);
            throw e;
        }
        return handOut(link, null, access, commitsOnClose);
    }

    /**
     * The level for a statement that is a transaction of its own. MySQL's {@code REPEATABLE READ} lets it update a row
     * that another has just changed, which the other DBMSs allow only at {@code READ COMMITTED}.
     */
    private int statementIsolation(boolean foreign) throws SQLException {
        int level = isolation();
        return foreign
                        && level == Connection.TRANSACTION_REPEATABLE_READ
                        && !instance.dialect().writesUseSnapshot()
                ? Connection.TRANSACTION_READ_COMMITTED
                : level;
    }

    private synchronized Agent acquireInTransaction(Site site, Access access) throws SQLException {
        Transaction current = Objects.requireNonNull(transaction());
        if (current.isRepeatable()) {
            current.reads().beforeUse(site, access);
        }
        return join(current, site, access);
    }

    synchronized Agent join(Transaction current, Site site, Access access) throws SQLException {
        Branch branch = current.enlist(site);
        current.use(branch, access);
        links.use(branch.link());
        return handOut(branch.link(), current, access, false);
    }

    /** Takes over one use of the link. */
    Agent handOut(Link link, @Nullable Transaction current, Access access, boolean commitsOnClose) throws SQLException {
        Agent agent = new Agent(links, link, current, access, commitsOnClose);
        try {
            if (hook != null) {
                hook.accept(link.site(), link.connection());
            }
        } catch (SQLException e) {
            agent.close();
            throw e;
        }
        return agent;
    }

    /**
     * Begins a query of several steps or sites.
     *
     * @param sites those whose tables it reads
     * @param streaming whether rows will still be fetched from the sites after validation
     */
    public ReadScope read(Set<Site> sites, boolean streaming) throws SQLException {
        if (!inTransaction() && isolation() == Connection.TRANSACTION_SERIALIZABLE && sites.size() > 1) {
            for (Site site : sites) {
                if (!instance.state(site).syntax().serializesByLocks()) {
                    throw TransactionErrors.notSerializable(
                            sites.stream().map(Site::name).sorted().toList());
                }
            }
        }
        return new ReadScope(instance, this, sites, streaming);
    }

    /**
     * Runs one statement that consists of several at the sites, so that it fails whole: as a transaction of its own
     * under auto-commit, and otherwise from a savepoint. Calls may nest.
     */
    public <T> T atomically(Work<T> work) throws SQLException {
        boolean own = !inTransaction();
        Transaction current = own ? start(true) : Objects.requireNonNull(transaction());
        Savepoints.Point start = own ? null : current.setSavepoint(null, false);
        T result;
        atomicDepth++;
        try {
            result = work.run();
        } catch (SQLException e) {
            throw undo(current, start, e);
        } catch (RuntimeException | Error e) {
            var unused = undo(current, start, TransactionErrors.aborted());
            throw e;
        } finally {
            atomicDepth--;
            if (own) {
                transaction = null;
            }
        }
        if (start == null) {
            new Commit(instance, current).run();
        } else {
            current.savepoints().removeFrom(start.id());
        }
        return result;
    }

    private SQLException undo(Transaction current, Savepoints.@Nullable Point start, SQLException error) {
        SQLException result = Fallout.assess(instance, links, current, error);
        if (start == null) {
            current.rollback();
        } else if (!current.isDead()) {
            try {
                current.rollbackTo(start);
                current.savepoints().removeFrom(start.id());
            } catch (SQLException e) {
                result.addSuppressed(e);
            }
        }
        return result;
    }

    boolean isInsideAtomically() {
        return atomicDepth > 0;
    }

    /**
     * Must be told of every statement that failed. Does to the transaction what one database would have done, and
     * gives the error to throw.
     */
    public SQLException failed(SQLException error) {
        Transaction current = transaction;
        SQLException result = Fallout.assess(instance, links, current, error);
        boolean abortsOnError = instance.dialect().abortsOnError();
        if (current != null && current.isDead() && !abortsOnError && outer == null && current.mayStartAfresh()) {
            transaction = null;
            begun = false;
        } else if (abortsOnError && inTransaction()) {
            (current == null ? start(false, Connection.TRANSACTION_NONE) : current).abort();
        }
        return statement.explain(result);
    }

    /** Instead of {@link #failed}: whether the transaction is fit to run the failed statement again. */
    public boolean retryable() throws SQLException {
        Transaction current = transaction;
        if (current == null) {
            return true;
        }
        for (Branch branch : current.branches()) {
            Link link = branch.link();
            if (link.syntax().isAborted(link.connection())) {
                if (!branch.servedOnly(statement.number())) {
                    return false;
                }
                branch.restart();
            }
        }
        return !current.isAborted() && current.verdict() == null;
    }

    /** Whether statements now belong to a transaction that outlasts them, though it may not have touched a site. */
    public boolean inTransaction() {
        return !autoCommit || begun || transaction != null;
    }

    /** The current transaction, which begins now if need be. Null under auto-commit. */
    @Nullable
    Transaction transaction() throws SQLException {
        Transaction current = transaction;
        return current != null || !inTransaction() ? current : start(false);
    }

    private Transaction start(boolean implicit) throws SQLException {
        Catalog catalog = instance.catalog();
        boolean mixed = implicit && !catalog.sites().keySet().stream().allMatch(catalog::speaksDialect);
        return start(implicit, statementIsolation(mixed));
    }

    private Transaction start(boolean implicit, int level) {
        Transaction fresh =
                new Transaction(instance, links, statement, new Transaction.Modes(level, readOnly, implicit, outer));
        transaction = fresh;
        return fresh;
    }

    /** Suspends auto-commit until the next commit or rollback. */
    public void begin() {
        begun = true;
    }

    /** If this throws, the transaction was rolled back, unless the state is 08007. */
    public void commit() throws SQLException {
        Transaction current = detach();
        if (current != null) {
            new Commit(instance, current).run();
        }
    }

    public void rollback() throws SQLException {
        Transaction current = detach();
        if (current != null) {
            current.rollback();
        }
    }

    private @Nullable Transaction detach() throws SQLException {
        if (outer != null) {
            throw TransactionErrors.outerDecides();
        }
        return leaveOuter();
    }

    /** Makes the statements from now on part of an outer transaction, which {@link #leaveOuter} may have suspended. */
    void enterOuter(OuterXid xid, @Nullable Transaction suspended) {
        transaction = suspended;
        outer = xid;
        begun = true;
    }

    /** Hands over the current transaction, for the caller to end. */
    @Nullable
    Transaction leaveOuter() {
        Transaction current = transaction;
        transaction = null;
        outer = null;
        begun = false;
        return current;
    }

    public boolean autoCommit() {
        return autoCommit && outer == null;
    }

    /** Turning it on commits. */
    public void setAutoCommit(boolean on) throws SQLException {
        if (on && !autoCommit()) {
            commit();
        }
        if (outer == null) {
            autoCommit = on;
        }
    }

    /** A JDBC level; at first the one that the dialect's sites give a connection. */
    public int isolation() throws SQLException {
        if (isolation == Connection.TRANSACTION_NONE) {
            isolation = instance.defaultIsolation();
        }
        return isolation;
    }

    /** Holds from the next transaction on, or from now if the current one has touched no site. */
    public void setIsolation(int level) throws SQLException {
        if (level != isolation()) {
            changeModes("the isolation level");
            isolation = level;
            adoptModes();
        }
    }

    public boolean readOnly() {
        return readOnly;
    }

    /** Takes effect as {@link #setIsolation} does. */
    public void setReadOnly(boolean on) throws SQLException {
        if (on != readOnly) {
            changeModes("the read-only mode");
            readOnly = on;
            adoptModes();
        }
    }

    private void changeModes(String what) throws SQLException {
        if (hasBranches() && instance.dialect().abortsOnError()) {
            throw TransactionErrors.active(what);
        }
    }

    private void adoptModes() throws SQLException {
        Transaction current = transaction;
        if (current != null && !hasBranches()) {
            current.setModes(
                    new Transaction.Modes(isolation(), readOnly, current.modes().implicit(), outer));
        }
    }

    /** Whether a transaction is open at any site. */
    public boolean hasBranches() {
        Transaction current = transaction;
        return current != null && !current.branches().isEmpty();
    }

    /** Names are compared exactly, so fold them first. */
    public Savepoint setSavepoint(@Nullable String name) throws SQLException {
        Transaction current = transaction();
        if (current == null) {
            throw TransactionErrors.noTransaction();
        } else if (current.isAborted()) {
            throw TransactionErrors.aborted();
        }
        return current.setSavepoint(name, instance.dialect().replacesSavepoints());
    }

    /** The newest savepoint of that name. */
    public Savepoint savepoint(String name) throws SQLException {
        Transaction current = transaction;
        Savepoint found = current == null ? null : current.savepoints().named(name);
        if (found == null) {
            throw instance.dialect().unknownSavepoint(name);
        }
        return found;
    }

    public void rollback(Savepoint savepoint) throws SQLException {
        Savepoints.Point point = live(savepoint);
        Objects.requireNonNull(transaction).rollbackTo(point);
    }

    public void release(Savepoint savepoint) throws SQLException {
        Savepoints.Point point = live(savepoint);
        if (Objects.requireNonNull(transaction).isAborted()) {
            throw TransactionErrors.aborted();
        }
        point.owner().removeFrom(point.id());
    }

    private Savepoints.Point live(Savepoint savepoint) throws SQLException {
        Transaction current = transaction;
        if (savepoint instanceof Savepoints.Point point
                && current != null
                && current.savepoints().contains(point)) {
            return point;
        }
        throw instance.dialect()
                .unknownSavepoint(
                        savepoint instanceof Savepoints.Point point && point.name() != null ? point.name() : "?");
    }

    /**
     * Keeps one connection to the site, outside its pool, until this one closes: for temporary tables, variables and
     * locks. If a transaction is open there, its connection is the one.
     */
    public void pin(Site site) {
        links.pin(site);
    }

    /** Pins every site, and runs the hook whenever an agent is handed out. */
    public void onAcquire(Hook replay) {
        links.pinAll();
        hook = replay;
    }

    /** Stops the current statement, where its sites can, and any waiting on its behalf. */
    public void cancel() {
        statement.cancel();
        Parallel.each(links.all().stream().filter(link -> link.users() > 0).toList(), Link::cancel);
    }

    CurrentStatement statement() {
        return statement;
    }

    Transactions instance() {
        return instance;
    }

    Links links() {
        return links;
    }

    /** For the watchdog; begins none. */
    @Nullable
    Transaction current() {
        return transaction;
    }

    /** Rolls back. */
    @Override
    public void close() {
        Transaction current = leaveOuter();
        if (current != null) {
            current.rollback();
        }
        links.close();
        instance.closed(this);
    }

    /** Whether some site connection is this logical connection's own, and may hold temporary tables or variables. */
    public boolean hasPins() {
        return links().hasPins();
    }
}
