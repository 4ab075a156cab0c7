package dev.atoll.transaction;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Keeps the snapshots of a {@code REPEATABLE READ} transaction in agreement as it comes to further sites. */
final class RepeatableRead {
    private RepeatableRead() {}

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

    /**
     * Makes the snapshots of these branches agree with each other and with those already read. A transaction that reads
     * one site pays nothing: its markers can be read later, from the same snapshot.
     *
     * @return false if that is no longer possible
     */
    static boolean extend(Transactions instance, Transaction transaction, List<Branch> wanted, Views.Interruption stop)
            throws SQLException {
        List<Branch> members = new ArrayList<>(wanted);
        for (Branch branch : transaction.branches()) {
            if (branch.readsSnapshot() && !members.contains(branch)) {
                members.add(branch);
            }
        }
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
        Views.Agreement agreement = Views.agree(instance, views, oneChance ? Views.BRIEF_HOLD : null, stop);
        if (agreement == null) {
            instance.activity().committed();
            return false;
        }
        agreement.openGate();
        members.forEach(branch -> branch.setSnapshot(agreement.readings().get(branch.site())));
        return true;
    }
}
