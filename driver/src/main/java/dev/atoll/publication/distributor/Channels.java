package dev.atoll.publication.distributor;

import dev.atoll.error.PublicationErrors;
import dev.atoll.publication.flow.Flow;
import dev.atoll.publication.flow.Inflow;
import dev.atoll.publication.flow.Publishing;
import dev.atoll.publication.publisher.Publisher;
import dev.atoll.publication.publisher.PublisherTransaction;
import dev.atoll.publication.state.Books;
import dev.atoll.publication.state.Channel;
import dev.atoll.publication.state.Channel.Phase;
import dev.atoll.publication.state.PartQueue;
import dev.atoll.publication.state.Positions;
import dev.atoll.publication.state.SiteSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts and ends the queues of a publication's subscriptions, under the lock that its log reader holds too. */
public final class Channels {
    private final Publishing publishing;
    private final String publication;

    public Channels(Publishing publishing) {
        this.publishing = publishing;
        publication = publishing.publication().id();
    }

    /** Keeps log readers out until the session commits or closes. */
    public void lock(SiteSession distributor) throws SQLException {
        new Positions(distributor.books(), publication).lock(Positions.READER, publishing.cancellation());
    }

    boolean tryLock(SiteSession distributor) throws SQLException {
        return new Positions(distributor.books(), publication).tryLock(Positions.READER);
    }

    /**
     * Has the next pass queue a snapshot in place of whatever waits for the subscription.
     *
     * @param applied the subscriber's position, which new parts must be beyond even if the distributor has lost some
     */
    public void wantSnapshot(Flow flow, long applied) throws SQLException {
        try (SiteSession distributor = publishing.sessions().open(publishing.distributor())) {
            lock(distributor);
            long head = Channel.find(distributor.books(), flow.id())
                    .map(Channel::head)
                    .orElse(0L);
            restart(distributor, flow.id(), Phase.WANTING, Math.max(head, applied));
            distributor.commit();
        }
    }

    /** Fails as overtaken if one was written by an instance that knows of a subscription, or columns, that this does not. */
    List<Channel> read(SiteSession distributor) throws SQLException {
        List<Channel> known = new ArrayList<>();
        for (Channel channel : Channel.of(distributor.books(), publication)) {
            boolean listed = publishing.subscription(channel.subscription()).isPresent();
            if (channel.shape() > publishing.shape()
                    || (!listed && channel.version() > publishing.catalog().version())) {
                throw PublicationErrors.overtaken();
            } else if (listed) {
                known.add(channel);
            }
        }
        return known;
    }

    void store(SiteSession distributor, Channel channel) throws SQLException {
        channel.store(distributor.books(), publication);
    }

    /** Whether {@link #attend} has something to do although no change was missed. */
    boolean needAttention(SiteSession distributor) throws SQLException {
        for (Channel channel : read(distributor)) {
            if (due(distributor, channel, false) != channel.phase()) {
                return true;
            }
        }
        return false;
    }

    /** Drops the queues that are too old, and those that lack changes or columns. */
    void attend(SiteSession distributor, boolean missedChanges) throws SQLException {
        for (Channel channel : read(distributor)) {
            Phase due = due(distributor, channel, missedChanges);
            if (due != channel.phase()) {
                restart(distributor, channel.subscription(), due, channel.head());
            }
        }
    }

    /** Drops the queues of subscriptions whose own filters fail on a row, so that the others can go on. False if none does. */
    boolean haltFailingFilters() throws SQLException {
        boolean halted = false;
        try (SiteSession distributor = publishing.sessions().open(publishing.distributor())) {
            lock(distributor);
            for (Channel channel : read(distributor)) {
                boolean served = channel.phase() == Phase.FLOWING || channel.phase() == Phase.WANTING;
                Flow flow = Flow.of(
                        publishing,
                        publishing.subscription(channel.subscription()).orElseThrow());
                for (Inflow inflow : served ? flow.inflows() : List.<Inflow>of()) {
                    if (inflow.narrowing() != null
                            && fails(inflow, inflow.filter())
                            && !fails(inflow, inflow.article().predicate())) {
                        restart(distributor, channel.subscription(), Phase.HALTED, channel.head());
                        halted = true;
                    }
                }
            }
            distributor.commit();
        }
        return halted;
    }

    /** Whether a value could not be computed, as in a cast or a division by zero. */
    static boolean isDataError(SQLException error) {
        return String.valueOf(error.getSQLState()).startsWith("22");
    }

    private boolean fails(Inflow inflow, @Nullable String filter) throws SQLException {
        try (PublisherTransaction source = new Publisher(publishing).snapshot()) {
            source.rows(inflow.source())
                    .filtered(filter, List.of())
                    .scan(rows -> publishing.cancellation().check());
            return false;
        } catch (SQLException error) {
            if (!isDataError(error)) {
                throw error;
            }
            return true;
        }
    }

    private Phase due(SiteSession distributor, Channel channel, boolean missedChanges) throws SQLException {
        if (channel.phase() != Phase.FLOWING || !publishing.publication().capturesChanges()) {
            return channel.phase();
        }
        long oldest =
                Books.now() - TimeUnit.SECONDS.toMicros(publishing.publication().retentionSeconds());
        if (new PartQueue(distributor.books(), channel.subscription())
                .waitingSince()
                .filter(since -> since < oldest)
                .isPresent()) {
            return Phase.EXPIRED;
        }
        return missedChanges || channel.shape() != publishing.shape() ? Phase.WANTING : Phase.FLOWING;
    }

    private void restart(SiteSession distributor, String subscription, Phase phase, long head) throws SQLException {
        new PartQueue(distributor.books(), subscription).clear();
        store(
                distributor,
                new Channel(
                        subscription,
                        phase,
                        head,
                        publishing.shape(),
                        publishing.catalog().version()));
    }
}
