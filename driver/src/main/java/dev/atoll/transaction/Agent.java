package dev.atoll.transaction;

import dev.atoll.catalog.Site;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The use of a site's connection by one statement, within the current transaction. For one thread at a time. */
public final class Agent implements AutoCloseable {
    private final Links links;
    private final Link link;
    private final @Nullable Transaction transaction;
    private final boolean writes;
    private final boolean commitsOnClose;
    private final List<StatementCache.Entry> statements = new ArrayList<>(1);
    private boolean closed;

    /** Takes over one use of the link. */
    Agent(Links links, Link link, @Nullable Transaction transaction, Access access, boolean commitsOnClose) {
        writes = access == Access.WRITE;
        if (writes) {
            link.writers().incrementAndGet();
        }
        this.links = links;
        this.link = link;
        this.transaction = transaction;
        this.commitsOnClose = commitsOnClose;
    }

    public Site site() {
        return link.site();
    }

    /** Do not close it, end its transaction, or change its modes. */
    public Connection connection() {
        return link.connection();
    }

    /**
     * A cached statement, which is this agent's alone until it closes; asking twice gives two. Close its result sets,
     * not the statement. It keeps its fetch size, row limit and time-out for the next user.
     */
    public PreparedStatement prepared(String sql) throws SQLException {
        StatementCache.Entry entry = link.statements().take(sql);
        statements.add(entry);
        return entry.statement();
    }

    /** Gives the connection back. If this throws, the statement has failed. */
    @Override
    public void close() throws SQLException {
        if (closed) {
            return;
        }
        closed = true;
        try {
            for (StatementCache.Entry entry : statements) {
                link.statements().giveBack(entry);
            }
            if (commitsOnClose && link.owner() == null) {
                link.commit();
            }
        } finally {
            if (writes) {
                link.writers().decrementAndGet();
            }
            links.release(link);
        }
        if (transaction != null) {
            transaction.throwIfVictim();
        }
    }
}
