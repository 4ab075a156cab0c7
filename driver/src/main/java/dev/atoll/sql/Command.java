package dev.atoll.sql;

import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of Atoll's own statements, or transaction control written as text. Site and fragment names are in lower case. A
 * table name is a list of parts as for {@link Schema}; those and column names are folded as the dialect does.
 */
public sealed interface Command {
    record CreateSite(String site, String url, boolean ifNotExists, boolean voting) implements Command {}

    record AlterSiteUrl(String site, String url) implements Command {}

    record Failover(String site) implements Command {}

    record DropSite(String site, boolean ifExists) implements Command {}

    /** {@code layoutText} is the layout as written, which {@link Commands#layout} reads again. */
    record Distribute(List<String> table, boolean whenCreated, LayoutSyntax layout, String layoutText)
            implements Command {}

    record Attach(List<String> table, LayoutSyntax layout) implements Command {}

    record Undistribute(List<String> table) implements Command {}

    record OnPublications(PublicationSyntax statement) implements Command {}

    record ShowSites() implements Command {}

    /** The table is empty for all tables. */
    record ShowFragments(List<String> table) implements Command {}

    record ShowTransactions() implements Command {}

    record ShowMoves() implements Command {}

    record CancelMove(List<String> table) implements Command {}

    record Verify(List<String> table, boolean repair) implements Command {}

    /** The format is {@code TEXT}, {@code JSON} or {@code HTML}. */
    record Explain(boolean analyze, String format, String statement) implements Command {}

    record Analyze(List<List<String>> tables) implements Command {}

    /** {@code COMMIT IN DOUBT} or {@code ROLLBACK IN DOUBT}. */
    record Settle(String xid, boolean commit) implements Command {}

    /**
     * {@code BEGIN} or {@code START TRANSACTION}.
     *
     * @param isolation one of {@link Connection}'s levels, if the user named one
     */
    record Begin(@Nullable Integer isolation, @Nullable Boolean readOnly) implements Command {}

    /** {@code chain} is {@code AND CHAIN}. */
    record Commit(boolean chain) implements Command {}

    record Rollback(boolean chain) implements Command {}

    record Savepoint(String name) implements Command {}

    record RollbackTo(String name) implements Command {}

    record Release(String name) implements Command {}
}
