package dev.atoll.transaction;

import dev.atoll.catalog.Site;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Hands out a logical connection's site connections, each in the state that its statement needs. */
final class Agents {
    private final Transactions instance;
    private final Links links;
    private final Characteristics characteristics;
    private Coordinator.@Nullable Hook hook;

    Agents(Transactions instance, Links links, Characteristics characteristics) {
        this.instance = instance;
        this.links = links;
        this.characteristics = characteristics;
    }

    void setHook(Coordinator.Hook replay) {
        hook = replay;
    }

    /** For a statement that is a transaction of its own. */
    Agent alone(Site site, Access access) throws SQLException {
        int level = characteristics.statementIsolation(
                site.dbms() != instance.catalog().dialect());
        Link link = links.take(site);
        boolean commitsOnClose = access == Access.WRITE && link.commitsInTurn();
        try {
            link.configure(!commitsOnClose, level, characteristics.effectiveMode());
            link.limitLockWaits(Transaction.lockTimeoutAt(link, instance.catalog()));
        } catch (SQLException e) {
            links.release(link);
            throw e;
        }
        return handOut(link, null, access, commitsOnClose);
    }

    /** For a statement at one site within a transaction. */
    synchronized Agent within(Transaction transaction, Site site, Access access) throws SQLException {
        if (transaction.isRepeatable()) {
            transaction.reads().beforeUse(site, access);
        }
        return join(transaction, site, access);
    }

    /** As {@link #within}, for a caller that has seen to the transaction's snapshots. */
    synchronized Agent join(Transaction transaction, Site site, Access access) throws SQLException {
        Branch branch = transaction.enlist(site);
        transaction.use(branch, access);
        links.use(branch.link());
        return handOut(branch.link(), transaction, access, false);
    }

    Agent of(Snapshot snapshot) throws SQLException {
        links.use(snapshot.link());
        return handOut(snapshot.link(), null, Access.READ, false);
    }

    /** Takes over one use of the link. */
    private Agent handOut(Link link, @Nullable Transaction transaction, Access access, boolean commitsOnClose)
            throws SQLException {
        Agent agent = new Agent(links, link, transaction, access, commitsOnClose);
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
}
