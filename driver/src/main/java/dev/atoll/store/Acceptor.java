package dev.atoll.store;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A site's rules in Paxos. Sites run no code of Atoll's, so the proposer applies the rules under the site's row lock. */
final class Acceptor {
    private Acceptor() {}

    /**
     * A site's answer.
     *
     * @param state before the request
     * @param proposal with a promise, what the site has accepted so far
     */
    record Vote(
            boolean granted, Ledger.State state, @Nullable Document proposal) {}

    /** Only a strictly higher ballot is promised, so of two proposers that pick the same one, at most one gets a majority. */
    static Vote prepare(Ledger.Page page, long version, long ballot) throws SQLException {
        Ledger.State state = page.state();
        if (state.version() != version - 1 || ballot <= state.promised()) {
            return new Vote(false, state, null);
        }
        page.setState(new Ledger.State(state.version(), ballot, state.accepted()));
        return new Vote(true, state, state.accepted() == 0 ? null : page.document(version));
    }

    static Vote accept(Ledger.Page page, Document proposal, long ballot) throws SQLException {
        Ledger.State state = page.state();
        if (state.version() != proposal.version() - 1 || ballot < state.promised()) {
            return new Vote(false, state, null);
        }
        page.put(proposal);
        page.setState(new Ledger.State(state.version(), ballot, ballot));
        return new Vote(true, state, null);
    }

    /** Records an agreed version. False if the site is too far behind to use a difference. */
    static boolean learn(Ledger.Page page, Document agreed) throws SQLException {
        long known = page.state().version();
        if (known >= agreed.version()) {
            return true;
        } else if (known < agreed.version() - 1 && !agreed.complete()) {
            return false;
        }
        page.put(agreed);
        if (agreed.complete()) {
            page.discardBefore(agreed.version());
        }
        page.setState(new Ledger.State(agreed.version(), 0, 0));
        return true;
    }
}
