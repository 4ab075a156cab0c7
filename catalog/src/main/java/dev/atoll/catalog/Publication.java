package dev.atoll.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tables whose rows are offered to subscribers, with the subscriptions to them.
 *
 * @param id random; names what the publication keeps at the sites, so that a later one of its name inherits nothing
 * @param site whose local tables the articles are; null for global tables
 * @param distributor the site that keeps changes until their subscribers take them
 * @param articles parents before their children
 * @param resolver the name of the class, under {@link Policy#CLASS}
 * @param retentionSeconds how long the distributor keeps a change
 */
public record Publication(
        String name,
        String id,
        Type type,
        @Nullable String site,
        String distributor,
        List<Article> articles,
        Policy policy,
        @Nullable String resolver,
        long retentionSeconds,
        List<Subscription> subscriptions) {

    public enum Type {
        SNAPSHOT,
        TRANSACTIONAL,
        MERGE
    }

    /** Who wins a conflict of a merge publication. */
    public enum Policy {
        PUBLISHER,
        SUBSCRIBER,
        LATEST,
        PRIORITY,
        CLASS
    }

    /** The site of the local tables, or {@code home}. */
    public String publisher() {
        return site == null ? Site.HOME : site;
    }

    public boolean capturesChanges() {
        return type != Type.SNAPSHOT;
    }

    /** Whether the table of that name at that site is an article. At {@code home}, global names count. */
    public boolean publishes(String atSite, TableName table) {
        return publisher().equals(atSite)
                && articles.stream().anyMatch(article -> article.table().equals(table));
    }

    /** Whether the site is its publisher, its distributor or a subscriber. */
    public boolean uses(String other) {
        return publisher().equals(other)
                || distributor.equals(other)
                || subscriptions.stream().anyMatch(one -> one.site().equals(other));
    }

    public Publication withArticles(List<Article> articles) {
        return new Publication(
                name, id, type, site, distributor, articles, policy, resolver, retentionSeconds, subscriptions);
    }

    public Publication withSubscriptions(List<Subscription> subscriptions) {
        return new Publication(
                name, id, type, site, distributor, articles, policy, resolver, retentionSeconds, subscriptions);
    }
}
