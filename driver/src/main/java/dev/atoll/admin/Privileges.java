package dev.atoll.admin;

import dev.atoll.admin.Step.Action;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Grant;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Carries a table's privileges, which its shell holds, to its copies. */
final class Privileges {
    private Privileges() {}

    /** Reading by a key reads claims, and any write may make or give up one. */
    static List<Grant> onClaims(Collection<Grant> onTable) {
        return onTable.stream()
                .flatMap(grant -> (grant.privilege().equals("SELECT") ? List.of("SELECT") : Grant.ON_ROWS)
                        .stream()
                        .map(privilege -> new Grant(grant.grantee(), grant.host(), privilege, "", grant.grantable())))
                .distinct()
                .toList();
    }

    /** Gives and takes at the copies what the shell has gained and lost. What a site granted by itself stays. */
    static void carry(Change change, Table table, List<Grant> before) throws SQLException {
        List<Grant> after = change.sites().home().grants(table.shell());
        if (Set.copyOf(after).equals(Set.copyOf(before))) {
            return;
        }
        List<Step> forward = new ArrayList<>();
        List<Step> back = new ArrayList<>();
        for (FragmentDdl copy : FragmentDdl.of(change, table)) {
            forward.addAll(steps(copy.copy(), copy.grants(before), copy.grants(after)));
            back.addAll(steps(copy.copy(), copy.grants(after), copy.grants(before)));
        }
        for (Copy copy : Tables.claimCopies(table)) {
            forward.addAll(steps(copy, onClaims(before), onClaims(after)));
            back.addAll(steps(copy, onClaims(after), onClaims(before)));
        }
        change.onUndo(back);
        change.sites().run(forward);
    }

    private static List<Step> steps(Copy copy, List<Grant> from, List<Grant> to) {
        List<Grant> lost = from.stream().filter(grant -> !to.contains(grant)).toList();
        return Stream.of(copy.fencedName(), copy.table())
                .flatMap(name -> Stream.of(
                        Step.grants(copy.site(), Action.REVOKE, name, lost), Step.grants(copy.site(), Action.GRANT, name, to)))
                .toList();
    }
}
