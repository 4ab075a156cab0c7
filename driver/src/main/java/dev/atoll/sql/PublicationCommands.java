package dev.atoll.sql;

import dev.atoll.catalog.Publication;
import dev.atoll.catalog.Publication.Policy;
import dev.atoll.catalog.Subscription;
import dev.atoll.error.UnparsedException;
import dev.atoll.sql.PublicationSyntax.TableClause;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses {@link PublicationSyntax}. */
final class PublicationCommands {
    private static final Set<String> OBJECTS = Set.of("PUBLICATION", "SUBSCRIPTION");
    private static final Set<String> LISTS = Set.of("PUBLICATIONS", "SUBSCRIPTIONS", "CONFLICTS");
    private static final Set<String> TYPES = Set.of("SNAPSHOT", "TRANSACTIONAL", "MERGE");

    /** What follows the name in PostgreSQL's own statements of the same first words, which pass through. */
    private static final Set<String> NATIVE = Set.of("FOR", "WITH", "CONNECTION", ",", "CASCADE", "RESTRICT");

    private static final Map<String, Long> SECONDS = Map.of("SECOND", 1L, "MINUTE", 60L, "HOUR", 3600L, "DAY", 86_400L);
    private static final long DEFAULT_RETENTION_SECONDS = Duration.ofDays(14).toSeconds();

    private PublicationCommands() {}

    static boolean starts(TokenCursor in) {
        if (in.at("CREATE") && in.peek(1).isAny(OBJECTS)) {
            return in.remaining().size() > 3 && !in.peek(3).isAny(NATIVE);
        } else if (in.at("DROP") && in.peek(1).isAny(OBJECTS)) {
            return !in.peek(in.peek(2).is("IF") ? 5 : 3).isAny(NATIVE);
        }
        return in.at("SYNC") || (in.at("SHOW") && in.peek(1).isAny(LISTS));
    }

    static PublicationSyntax parse(TokenCursor in) throws UnparsedException {
        if (in.accept("CREATE", "PUBLICATION")) {
            return publication(in);
        } else if (in.accept("CREATE", "SUBSCRIPTION")) {
            return subscription(in);
        } else if (in.accept("SHOW")) {
            return PublicationSyntax.Show.valueOf(in.next().value());
        } else if (in.accept("SYNC")) {
            in.expect("SUBSCRIPTION");
            return new PublicationSyntax.Sync(Commands.lowerName(in), in.accept("FROM", "SNAPSHOT"));
        }
        in.expect("DROP");
        boolean publication = in.next().is("PUBLICATION");
        boolean ifExists = in.accept("IF", "EXISTS");
        String name = Commands.lowerName(in);
        return publication
                ? new PublicationSyntax.DropPublication(name, ifExists)
                : new PublicationSyntax.DropSubscription(name, ifExists);
    }

    private static PublicationSyntax publication(TokenCursor in) throws UnparsedException {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        String name = Commands.lowerName(in);
        in.expect("TYPE");
        if (!in.peek().isAny(TYPES)) {
            throw in.expected("SNAPSHOT, TRANSACTIONAL or MERGE");
        }
        Publication.Type type = Publication.Type.valueOf(in.next().value());
        String site = in.accept("AT") ? Commands.lowerName(in) : null;
        String distributor = in.accept("DISTRIBUTOR") ? Commands.lowerName(in) : null;
        List<TableClause> tables = tables(in, true);
        if (in.at("ON") && type != Publication.Type.MERGE) {
            throw in.error("Only a MERGE publication has conflicts");
        }
        Policy policy = in.accept("ON", "CONFLICT") ? policy(in) : Policy.PUBLISHER;
        String resolver = policy == Policy.CLASS ? in.string() : null;
        long retention = in.accept("RETENTION") ? seconds(in) : DEFAULT_RETENTION_SECONDS;
        return new PublicationSyntax.CreatePublication(
                name, ifNotExists, type, site, distributor, tables, policy, resolver, retention);
    }

    private static Policy policy(TokenCursor in) throws UnparsedException {
        if (in.accept("PUBLISHER", "WINS")) {
            return Policy.PUBLISHER;
        } else if (in.accept("SUBSCRIBER", "WINS")) {
            return Policy.SUBSCRIBER;
        } else if (in.accept("LATEST", "WINS")) {
            return Policy.LATEST;
        } else if (in.accept("HIGHEST", "PRIORITY", "WINS")) {
            return Policy.PRIORITY;
        } else if (in.accept("CLASS")) {
            return Policy.CLASS;
        }
        throw in.expected("PUBLISHER WINS, SUBSCRIBER WINS, LATEST WINS, HIGHEST PRIORITY WINS or CLASS");
    }

    private static PublicationSyntax subscription(TokenCursor in) throws UnparsedException {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        String name = Commands.lowerName(in);
        in.expect("TO");
        String publication = Commands.lowerName(in);
        in.expect("AT");
        String site = Commands.lowerName(in);
        boolean push = in.accept("PUSH");
        if (!push && !in.accept("PULL")) {
            throw in.expected("PUSH or PULL");
        }
        int priority = in.accept("PRIORITY") ? whole(in, 0) : 0;
        List<TableClause> tables = in.at("(") ? tables(in, false) : List.of();
        return new PublicationSyntax.CreateSubscription(
                name, ifNotExists, publication, site, push, priority, tables, period(in));
    }

    private static long period(TokenCursor in) throws UnparsedException {
        if (in.accept("CONTINUOUS")) {
            return Subscription.CONTINUOUS;
        } else if (in.accept("ON", "DEMAND")) {
            return Subscription.ON_DEMAND;
        } else if (in.accept("EVERY")) {
            return seconds(in);
        }
        throw in.expected("CONTINUOUS, EVERY or ON DEMAND");
    }

    private static List<TableClause> tables(TokenCursor in, boolean renames) throws UnparsedException {
        return in.group().all(inside -> inside.list(item -> table(item, renames)));
    }

    private static TableClause table(TokenCursor in, boolean renames) throws UnparsedException {
        in.expect("TABLE");
        List<String> table = in.qualifiedName();
        List<String> columns = in.at("(") ? in.names() : List.of();
        TokenCursor predicate = in.accept("WHERE") ? in.group() : null;
        if (predicate != null && predicate.atEnd()) {
            throw predicate.expected("a predicate");
        }
        List<String> target = renames && in.accept("AS") ? in.qualifiedName() : List.of();
        return new TableClause(table, columns, predicate == null ? null : predicate.text(), target);
    }

    private static long seconds(TokenCursor in) throws UnparsedException {
        int count = whole(in, 1);
        for (Map.Entry<String, Long> unit : SECONDS.entrySet()) {
            if (in.accept(unit.getKey()) || in.accept(unit.getKey() + "S")) {
                return count * unit.getValue();
            }
        }
        throw in.expected("SECONDS, MINUTES, HOURS or DAYS");
    }

    private static int whole(TokenCursor in, int least) throws UnparsedException {
        String digits = in.peek().text();
        if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) < least) {
            throw in.expected("a whole number from " + least);
        }
        return Integer.parseInt(in.next().text());
    }
}
