package dev.atoll.store;

import dev.atoll.catalog.Site;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.function.Predicate;

/** The way to the sites' ledgers. A request may be lost or late, and so may its reply. */
interface Network {
    /** Something to do at one site. */
    interface Request<T> {
        T send(Ledger ledger) throws SQLException;
    }

    /** What has come back, by the name of the site. */
    record Replies<T>(Map<String, T> answers, Map<String, SQLException> failures) {}

    /**
     * Asks all the sites at once. Returns when all have answered or failed, or the replies are enough.
     *
     * @param linger whether to give the slower sites a moment more even then
     */
    <T> Replies<T> ask(Collection<Site> sites, Request<T> request, Predicate<Replies<T>> enough, boolean linger)
            throws SQLException;

    /** Waits a random while, the longer the more attempts have failed, so that proposers stop pre-empting each other. */
    void backOff(int attempts) throws SQLException;
}
