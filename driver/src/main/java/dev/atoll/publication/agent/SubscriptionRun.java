package dev.atoll.publication.agent;

import dev.atoll.catalog.Catalog;
import dev.atoll.exec.Cancellation;
import dev.atoll.publication.distributor.Channels;
import dev.atoll.publication.distributor.LogReader;
import dev.atoll.publication.flow.Flow;
import dev.atoll.publication.flow.Publishing;
import dev.atoll.publication.flow.Subscriptions;
import dev.atoll.publication.merge.Exchange;
import dev.atoll.publication.state.Books;
import dev.atoll.publication.state.Channel;
import dev.atoll.publication.state.SiteSession;
import dev.atoll.publication.state.SiteSessions;
import dev.atoll.publication.subscriber.Delivery;
import dev.atoll.publication.subscriber.SubscriberSetup;
import dev.atoll.publication.subscriber.SubscriberTables;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Runs one subscription, as often as it is asked to. For one thread. */
public final class SubscriptionRun {
    /** What a run is for. */
    public enum Purpose {
        /** Takes what an agent's log reader has forwarded, unless another agent is at it. */
        KEEP_UP,
        /** The same, after making sure that the subscription is sound. */
        INSPECT,
        /** Exchanges all that was committed before, waiting for other agents if need be. */
        SYNC,
        /** The same, starting from a new snapshot. */
        RESTART
    }

    private final SiteSessions sessions;
    private final String name;
    private final Cancellation cancellation;
    private final SubscriberTables tables = new SubscriberTables();

    public SubscriptionRun(SiteSessions sessions, String name, Cancellation cancellation) {
        this.sessions = sessions;
        this.name = name;
        this.cancellation = cancellation;
    }

    /** False if there was nothing to do. A failure is recorded for {@code SHOW SUBSCRIPTIONS}, and skips nothing. */
    public boolean run(Purpose purpose) throws SQLException {
        long began = Books.now();
        try {
            boolean worked = Attempts.run(sessions, cancellation, (catalog, unused) -> run(flow(catalog), purpose));
            if (purpose != Purpose.KEEP_UP) {
                Flow flow = flow(sessions.store().current());
                RunLog.succeeded(flow.publishing(), flow.id(), began);
            }
            return worked;
        } catch (SQLException error) {
            Flow flow = flow(sessions.store().current());
            RunLog.failed(flow.publishing(), flow.id(), error);
            throw error;
        }
    }

    Flow flow(Catalog catalog) throws SQLException {
        return Subscriptions.flow(sessions, catalog, name, cancellation);
    }

    private boolean run(Flow flow, Purpose purpose) throws SQLException {
        if (purpose == Purpose.KEEP_UP) {
            return exchange(flow, false);
        }
        boolean restarts = purpose == Purpose.RESTART || !flow.publication().capturesChanges();
        if (restarts || isNew(flow)) {
            if (purpose != Purpose.RESTART && !flow.publishing().merges()) {
                deliverEarlierSnapshot(flow);
            }
            new Channels(flow.publishing()).wantSnapshot(flow, SubscriberSetup.prepare(flow));
        }
        // What the distributor has is delivered even while the publisher is away, and the other way round.
        SQLException unread = purpose == Purpose.INSPECT ? null : forward(flow.publishing());
        if (flow.publishing().merges()) {
            if (unread != null) {
                throw unread;
            }
            new Exchange(flow, tables).inspect();
        } else {
            tables.verifyAll(flow);
        }
        // An inspection waits too, as only a run of its own may clear the record of a failure.
        boolean worked = exchange(flow, true);
        if (unread != null) {
            throw unread;
        }
        return worked;
    }

    private boolean exchange(Flow flow, boolean wait) throws SQLException {
        return flow.publishing().merges() ? new Exchange(flow, tables).run(wait) : new Delivery(flow, tables).run(wait);
    }

    /** Where the agent cannot reach the publisher, another has queued the snapshot that it asked for last time. */
    private void deliverEarlierSnapshot(Flow flow) throws SQLException {
        try {
            exchange(flow, true);
        } catch (SQLException refused) {
            // The publisher may have corrected what the subscriber refuses, and the next snapshot has all rows.
            if (forward(flow.publishing()) != null) {
                throw refused;
            }
        }
    }

    private boolean isNew(Flow flow) throws SQLException {
        try (SiteSession distributor = sessions.open(flow.publishing().distributor())) {
            return Channel.find(distributor.books(), flow.id()).isEmpty();
        }
    }

    /** Gives the failure, if there is one. */
    private static @Nullable SQLException forward(Publishing publishing) {
        try {
            LogReader reader = new LogReader(publishing);
            reader.inspect();
            reader.forward(true);
            RunLog.clearFailure(publishing);
            return null;
        } catch (SQLException error) {
            return error;
        }
    }
}
