package dev.atoll.transaction;

import dev.atoll.catalog.Site;
import dev.atoll.error.SiteDownException;
import dev.atoll.error.TransactionErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps the snapshots of one transaction at {@code REPEATABLE READ} or above in agreement as it comes to further sites.
 * A transaction that reads one site pays nothing: its markers can be read later, from the same snapshot.
 */
final class RepeatableRead {
    private record BranchView(Branch branch, boolean canAdvance) implements Views.View {
        @Override
        public SiteState site() {
            return branch.site();
        }

        @Override
        public Markers look() throws SQLException {
            Markers known = branch.snapshot();
            return known != null ? known : Views.read(branch.link(), "");
        }

        @Override
        public void advance() throws SQLException {
            branch.restart();
        }
    }

    private final Transactions instance;
    private final Transaction transaction;
    private final CurrentStatement statement;
    private final Object firstStatement;
    private boolean consultedHabit;

    RepeatableRead(Transactions instance, Transaction transaction, CurrentStatement statement) {
        this.instance = instance;
        this.transaction = transaction;
        this.statement = statement;
        firstStatement = statement.key();
    }

    /** Before a statement at one site, which in an implicit transaction is only a step and need agree with nothing. */
    void beforeUse(Site site, Access access) throws SQLException {
        boolean reads =
                access == Access.READ || isSerializable() || instance.dialect().writesUseSnapshot();
        if (reads && (isSerializable() || !transaction.modes().implicit())) {
            var unused = read(List.of(site));
        } else if ((reads || instance.state(site).syntax().writesUseSnapshot()) && opensAll()) {
            var unused = extend(everySite(List.of(transaction.enlist(site))));
        }
    }

    /** Adds these sites to the transaction's snapshot. If they disagree with it, only an implicit one gets false. */
    boolean read(List<Site> sites) throws SQLException {
        List<Branch> wanted = new ArrayList<>(sites.size());
        for (Site site : sites) {
            wanted.add(transaction.enlist(site));
        }
        if (isSerializable()) {
            requireSerializable(members(wanted).stream().map(Branch::site).toList());
            wanted.forEach(branch -> branch.setSnapshot(null));
            return true;
        }
        boolean several = sites.size() > 1;
        for (Branch branch : transaction.branches()) {
            several |= branch.readsSnapshot() && !branch.isUnused() && !wanted.contains(branch);
        }
        if (several && !transaction.modes().implicit()) {
            instance.activity().readSeveralSites(firstStatement);
        }
        return extend(!wanted.isEmpty() && opensAll() ? everySite(wanted) : wanted);
    }

    private boolean isSerializable() {
        return transaction.modes().isolation() == Connection.TRANSACTION_SERIALIZABLE;
    }

    /** True at most once, before the first snapshot is taken. */
    private boolean opensAll() {
        if (consultedHabit) {
            return false;
        }
        consultedHabit = true;
        return transaction.modes().implicit()
                ? statement.gateTime() != null
                : instance.activity().opensAll(firstStatement);
    }

    private List<Branch> everySite(List<Branch> wanted) throws SQLException {
        Set<Branch> all = new LinkedHashSet<>(wanted);
        for (SiteState site : instance.sites()) {
            try {
                if (site.isUp()) {
                    all.add(transaction.enlist(site.site()));
                }
            } catch (SiteDownException ignored) {
                // The transaction may never need that site.
            }
        }
        return List.copyOf(all);
    }

    /** Throws unless {@code SERIALIZABLE} at each of the sites makes it hold over all of them. */
    static void requireSerializable(List<SiteState> sites) throws SQLException {
        if (sites.size() > 1 && !sites.stream().allMatch(site -> site.syntax().serializesByLocks())) {
            throw TransactionErrors.notSerializable(
                    sites.stream().map(SiteState::name).toList());
        }
    }

    private List<Branch> members(List<Branch> wanted) {
        List<Branch> members = new ArrayList<>(wanted);
        for (Branch branch : transaction.branches()) {
            if (branch.readsSnapshot() && !members.contains(branch)) {
                members.add(branch);
            }
        }
        return members;
    }

    private boolean extend(List<Branch> wanted) throws SQLException {
        List<Branch> members = members(wanted);
        if (members.size() == 1) {
            members.get(0).setSnapshot(members.get(0).snapshot());
            return true;
        } else if (members.stream().allMatch(branch -> branch.snapshot() != null)) {
            return true;
        }
        List<Views.View> views = members.stream()
                .<Views.View>map(branch -> new BranchView(branch, branch.isUnused() && !branch.readsSnapshot()))
                .toList();
        // A branch that has written gets one chance at its snapshot, so commits are stopped first.
        boolean oneChance = members.stream().noneMatch(Branch::readsSnapshot)
                && !views.stream().allMatch(Views.View::canAdvance)
                && !instance.activity().isQuiet();
        Views.Agreement agreement = Views.agree(instance, views, oneChance ? Views.BRIEF_HOLD : null, statement);
        if (agreement != null) {
            agreement.openGate();
            members.forEach(branch -> branch.setSnapshot(agreement.readings().get(branch.site())));
            return true;
        }
        instance.activity().committed();
        if (!transaction.modes().implicit()) {
            transaction.condemn(TransactionErrors.snapshotsDisagree(
                    members.stream().map(branch -> branch.site().name()).toList()));
            transaction.throwIfVictim();
        }
        return false;
    }
}
