package dev.atoll.publication.agent;

import dev.atoll.publication.flow.Publishing;
import dev.atoll.publication.state.Books;
import dev.atoll.publication.state.LastRun;
import dev.atoll.publication.state.SiteSession;
import java.sql.SQLException;

/** Records at the distributor how runs have gone, for {@code SHOW SUBSCRIPTIONS} and for other agents' schedules. */
final class RunLog {
    private RunLog() {}

    static LastRun read(Publishing publishing, String owner) throws SQLException {
        try (SiteSession distributor = publishing.sessions().open(publishing.distributor())) {
            return LastRun.of(distributor.books(), owner);
        }
    }

    static void succeeded(Publishing publishing, String owner, long began) throws SQLException {
        try (SiteSession distributor = publishing.sessions().open(publishing.distributor())) {
            LastRun.succeed(distributor.books(), owner, began);
            distributor.commit();
        }
    }

    /** The log reader has worked, whoever ran it. */
    static void clearFailure(Publishing publishing) throws SQLException {
        String id = publishing.publication().id();
        if (read(publishing, id).failure() != null) {
            succeeded(publishing, id, Books.now());
        }
    }

    /** Does nothing if the distributor is itself away, or if the run was cancelled. */
    static void failed(Publishing publishing, String owner, SQLException error) {
        publishing.sessions().closeIdle();
        try (SiteSession distributor = publishing.sessions().open(publishing.distributor())) {
            publishing.cancellation().check();
            LastRun.fail(distributor.books(), owner, String.valueOf(error.getMessage()));
            distributor.commit();
        } catch (SQLException also) {
            error.addSuppressed(also);
        }
    }
}
