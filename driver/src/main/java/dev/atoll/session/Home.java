package dev.atoll.session;

import dev.atoll.catalog.Site;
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
 */
public final class Home {
    /** Reads something from a connection, and leaves it as it was. */
    public interface Question<T> {
        T ask(Connection site) throws SQLException;
    }

    private final Session session;
    private boolean pinned;
    private volatile @Nullable Connection connection;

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
        pin();
        Agent agent = session.coordinator().acquire(site(), access);
        connection = agent.connection();
        return agent;
    }

    /** The session's own connection. Statements on it must run through {@link Session#call}. */
    public Connection connection() throws SQLException {
        if (connection != null && !connection.isClosed()) {
            return connection;
        }
        try (Agent agent = acquire(Access.READ)) {
            return agent.connection();
        }
    }

    /** Asks what does not depend on the session, of any connection to a site of the dialect. */
    public <T> T ask(Question<T> question) throws SQLException {
        try (Connection side = session.instance().pools.borrow(dialectSite())) {
            return question.ask(side);
        }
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

    /** {@code home} if it is up, or else another site that runs the same DBMS. */
    Site dialectSite() {
        SitePools pools = session.instance().pools;
        Site home = site();
        return pools.isUp(home)
                ? home
                : session.instance().store.current().sites().values().stream()
                        .filter(site -> site.dbms() == home.dbms() && pools.isUp(site))
                        .findFirst()
                        .orElse(home);
    }

    boolean isValid(int seconds) {
        try {
            return connection == null ? session.instance().pools.probe(site()) : connection.isValid(seconds);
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
