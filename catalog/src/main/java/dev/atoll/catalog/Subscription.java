package dev.atoll.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One site's share in a publication.
 *
 * @param id random; names what the subscription keeps at the sites
 * @param push whether its agent runs on the publisher's side, and not on the subscriber's
 * @param periodSeconds the time between runs, {@link #CONTINUOUS} or {@link #ON_DEMAND}
 * @param selections the articles that it takes, in the publication's order
 */
public record Subscription(
        String name,
        String id,
        String site,
        boolean push,
        int priority,
        long periodSeconds,
        List<Selection> selections) {

    public static final long CONTINUOUS = 0;
    public static final long ON_DEMAND = -1;

    /**
     * How it narrows one article.
     *
     * @param article the position among the publication's articles
     * @param columns empty for all of the article's
     */
    public record Selection(
            int article, List<String> columns, @Nullable String predicate) {}
}
