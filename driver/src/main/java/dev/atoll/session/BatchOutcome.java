package dev.atoll.session;

import dev.atoll.plan.Rows;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What a batch gave. */
public final class BatchOutcome implements Outcome {
    private final long[] counts;
    private final @Nullable Statement site;
    private final @Nullable Rows keys;

    private BatchOutcome(long[] counts, @Nullable Statement site, @Nullable Rows keys) {
        this.counts = counts;
        this.site = site;
        this.keys = keys;
    }

    static BatchOutcome of(long[] counts, @Nullable Rows keys) {
        return new BatchOutcome(counts, null, keys);
    }

    /** Runs the batch of a site's statement. */
    static BatchOutcome execute(Statement site) throws SQLException {
        return new BatchOutcome(site.executeLargeBatch(), site, null);
    }

    public long[] counts() {
        return counts;
    }

    @Override
    public @Nullable Answer keys() throws SQLException {
        if (site != null) {
            return new Answer.AtSite(site.getGeneratedKeys(), GlobalNames.NONE);
        }
        return keys == null ? null : new Answer.Listed(keys);
    }

    @Override
    public @Nullable SQLWarning warnings() throws SQLException {
        return site == null ? null : site.getWarnings();
    }
}
