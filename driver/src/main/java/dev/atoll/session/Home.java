package dev.atoll.session;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Site;
import dev.atoll.error.FailoverErrors;
import dev.atoll.error.SiteDownException;
import dev.atoll.exec.StandIns;
import dev.atoll.site.SitePools;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.Agent;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * A session's access to {@code home}. From the first statement that passes through, the session keeps one connection
 * there, as any such statement may leave state behind; that connection is closed with the session, never lent on.
 * While {@code home} is down, another site of the dialect stands in for what concerns only the session.
 */
public final class Home {
    /** Reads something from a connection, and leaves it as it was. */
    public interface Question<T> {
        T ask(Connection site) throws SQLException;
    }

    private final Session session;
    private boolean pinned;
    private volatile @Nullable Connection connection;

    /** The site of {@link #connection}, if that is not {@code home}. */
    private @Nullable Site standIn;

    Home(Session session) {
        this.session = session;
    }

    private Site site() {
        return session.instance().store.current().site(Site.HOME);
    }

    void pin() {
        if (!pinned) {
            session.coordinator().pin(site());
            pinned = true;
        }
    }

    /** Whether this is the connection on which the session's state was set. A query may stream from another. */
    boolean holdsState(Connection other) {
        return other.equals(connection);
    }

    boolean isPinned() {
        return pinned;
    }

    Agent acquire(Access access) throws SQLException {
        if (standIn != null) {
            // A rollback would take the state from the connection that had just been given it.
            return acquireAfterOutage(
                    access,
                    !session.dialect().sessions().rollsBackState()
                            || !session.coordinator().inTransaction());
        }
        return hold(site(), access);
    }

    /** For a statement that passes through. */
    Agent acquire(String text, Traits traits) throws SQLException {
        if (standIn == null) {
            try {
                return acquire(traits.access());
            } catch (SiteDownException down) {
                if (!SelfContained.is(text, session.dialect())) {
                    throw down;
                }
            }
        } else if (!SelfContained.is(text, session.dialect())) {
            return traits.changesState() ? acquireAfterOutage(traits.access(), true) : acquire(traits.access());
        }
        return acquireAnywhere();
    }

    /** The connection that holds the session's state, at whichever site. */
    Agent acquireAnywhere() throws SQLException {
        Site site = dialectSite();
        try {
            return hold(site, Access.READ);
        } catch (SiteDownException down) {
            return hold(otherThan(site, down), Access.READ);
        }
    }

    private Agent hold(Site site, Access access) throws SQLException {
        pin();
        Connection former = connection;
        if (session.state().isUnread() && former != null && former.isClosed()) {
            connection = null;
            throw FailoverErrors.stateLost();
        }
        boolean atHome = site.name().equals(Site.HOME);
        if (!atHome) {
            session.coordinator().pin(site);
        }
        Agent agent = session.coordinator().acquire(site, access);
        connection = agent.connection();
        standIn = atHome ? null : site;
        return agent;
    }

    /** @param takesState whether the connection at {@code home} is to hold the session's state from now on */
    private Agent acquireAfterOutage(Access access, boolean takesState) throws SQLException {
        session.state().read();
        Site left = standIn;
        if (!takesState || left == null) {
            return session.coordinator().acquire(site(), access);
        }
        Agent agent = hold(site(), access);
        try {
            // It is now given the state as any other is, so that it is known what to take back from it later.
            session.coordinator().acquire(left, Access.READ).close();
        } catch (SQLException lostToo) {
            // Then it has no state either.
        }
        return agent;
    }

    /** The session's own connection, for what needs no particular site, such as making a LOB. */
    public Connection anyConnection() throws SQLException {
        if (connection != null && !connection.isClosed()) {
            return connection;
        }
        try (Agent agent = acquireAnywhere()) {
            return agent.connection();
        }
    }

    /** The name of the session's database. */
    public @Nullable String catalog() throws SQLException {
        try {
            return inspect(Connection::getCatalog);
        } catch (SiteDownException down) {
            if (!session.state().searchPath().isEmpty()) {
                throw down;
            }
            return session.instance().pools.catalogName(site());
        }
    }

    /** As {@link #inspect}, for a question about the session alone. */
    public <T> T inspectSession(Question<T> question) throws SQLException {
        if (!pinned && !session.transactions().hasChangedSchema()) {
            return ask(question);
        }
        try (Agent agent = acquireAnywhere()) {
            return question.ask(agent.connection());
        }
    }

    /** The session's own connection. Statements on it must run through {@link Session#call}. */
    public Connection connection() throws SQLException {
        if (connection != null && standIn == null && !connection.isClosed()) {
            return connection;
        }
        try (Agent agent = acquire(Access.READ)) {
            return agent.connection();
        }
    }

    /** Asks what does not depend on the session, of any connection to a site of the dialect. */
    public <T> T ask(Question<T> question) throws SQLException {
        try (Connection side = borrowAnywhere()) {
            return question.ask(side);
        }
    }

    private Connection borrowAnywhere() throws SQLException {
        Site site = dialectSite();
        try {
            return session.instance().pools.borrow(site);
        } catch (SiteDownException down) {
            return session.instance().pools.borrow(otherThan(site, down));
        }
    }

    private Site otherThan(Site lost, SiteDownException down) throws SiteDownException {
        Site other = dialectSite();
        if (other.equals(lost)) {
            throw down;
        }
        return other;
    }

    /** Asks {@code home} as the session sees it, with its state and its open transaction. */
    public <T> T inspect(Question<T> question) throws SQLException {
        if (!pinned && !session.transactions().hasChangedSchema()) {
            try (Connection side = session.instance().pools.borrow(site())) {
                return question.ask(side);
            }
        }
        try (Agent agent = acquire(Access.READ)) {
            return question.ask(agent.connection());
        }
    }

    /** Works on the session's own connection, as a part of its transaction that may write. */
    public <T> T change(Question<T> work) throws SQLException {
        try (Agent agent = acquire(Access.WRITE)) {
            return work.ask(agent.connection());
        }
    }

    /** The site that holds the session's state or would: {@code home} if it is up, or else another of its DBMS. */
    Site dialectSite() {
        SitePools pools = session.instance().pools;
        Catalog catalog = session.instance().store.current();
        Site held = standIn;
        return held != null && pools.isUp(held) && catalog.sites().containsKey(held.name())
                ? held
                : StandIns.site(catalog, pools);
    }

    boolean isValid(int seconds) {
        try {
            return connection == null ? session.instance().pools.probe(dialectSite()) : connection.isValid(seconds);
        } catch (SQLException e) {
            return false;
        }
    }

    public @Nullable SQLWarning warnings() throws SQLException {
        return connection == null || connection.isClosed() ? null : connection.getWarnings();
    }

    public void clearWarnings() throws SQLException {
        if (connection != null && !connection.isClosed()) {
            connection.clearWarnings();
        }
    }
}
