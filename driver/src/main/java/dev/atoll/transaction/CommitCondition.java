package dev.atoll.transaction;

import dev.atoll.catalog.Site;
import java.sql.SQLException;

/** What must still hold of a site that a statement used, for its transaction to commit. */
public interface CommitCondition {
    /** Called just before the decision. If it throws, the transaction is rolled back. */
    void require(Site site) throws SQLException;
}
