package dev.atoll.sql;

import dev.atoll.catalog.Publication;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about publications. Their names, and those of subscriptions and sites, are in lower case. */
public sealed interface PublicationSyntax {
    /**
     * A table with a projection and a selection.
     *
     * @param columns empty for all
     * @param target the subscriber's table; empty for one of the same name
     */
    record TableClause(
            List<String> table,
            List<String> columns,
            @Nullable String predicate,
            List<String> target) {}

    record CreatePublication(
            String name,
            boolean ifNotExists,
            Publication.Type type,
            @Nullable String site,
            @Nullable String distributor,
            List<TableClause> tables,
            Publication.Policy policy,
            @Nullable String resolver,
            long retentionSeconds)
            implements PublicationSyntax {}

    /** The tables are empty for all articles. */
    record CreateSubscription(
            String name,
            boolean ifNotExists,
            String publication,
            String site,
            boolean push,
            int priority,
            List<TableClause> tables,
            long periodSeconds)
            implements PublicationSyntax {}

    record Sync(String subscription, boolean fromSnapshot) implements PublicationSyntax {}

    record DropPublication(String name, boolean ifExists) implements PublicationSyntax {}

    record DropSubscription(String name, boolean ifExists) implements PublicationSyntax {}

    enum Show implements PublicationSyntax {
        PUBLICATIONS,
        SUBSCRIPTIONS,
        CONFLICTS
    }
}
