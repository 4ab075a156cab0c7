package dev.atoll.publication.merge;

import dev.atoll.catalog.Publication;
import dev.atoll.error.PublicationErrors;
import dev.atoll.publication.ConflictResolver;
import dev.atoll.publication.Resolution;
import java.sql.SQLException;
import java.util.Objects;

/** The policies of {@code ON CONFLICT}. A tie goes to what the publisher has. */
public final class Resolvers {
    private Resolvers() {}

    public static ConflictResolver of(Publication publication) throws SQLException {
        return switch (publication.policy()) {
            case PUBLISHER -> conflict -> Resolution.PUBLISHER_WINS;
            case SUBSCRIBER -> conflict -> Resolution.SUBSCRIBER_WINS;
            case LATEST ->
                conflict -> subscriberWinsIf(conflict.subscriber()
                        .time()
                        .isAfter(conflict.publisher().time()));
            case PRIORITY ->
                conflict -> subscriberWinsIf(
                        conflict.subscriber().priority() > conflict.publisher().priority());
            case CLASS -> load(Objects.requireNonNull(publication.resolver()));
        };
    }

    private static Resolution subscriberWinsIf(boolean condition) {
        return condition ? Resolution.SUBSCRIBER_WINS : Resolution.PUBLISHER_WINS;
    }

    /** The name comes from the catalog, so no code of the class runs until it is known to be a resolver. */
    private static ConflictResolver load(String name) throws SQLException {
        try {
            Class<?> found = find(name);
            if (!ConflictResolver.class.isAssignableFrom(found)) {
                throw PublicationErrors.badResolver(
                        name, "does not implement " + ConflictResolver.class.getName(), null);
            }
            return found.asSubclass(ConflictResolver.class).getConstructor().newInstance();
        } catch (ClassNotFoundException | LinkageError missing) {
            throw PublicationErrors.badResolver(name, "is not on the class path, or cannot be loaded", missing);
        } catch (ReflectiveOperationException failed) {
            throw PublicationErrors.badResolver(
                    name, "cannot be created; it must be public, with a public constructor without parameters", failed);
        }
    }

    private static Class<?> find(String name) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException elsewhere) {
            return Class.forName(name, false, Resolvers.class.getClassLoader());
        }
    }
}
