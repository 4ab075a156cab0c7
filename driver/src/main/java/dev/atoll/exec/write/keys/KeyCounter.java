package dev.atoll.exec.write.keys;

import dev.atoll.catalog.Catalog;
import dev.atoll.catalog.Column;
import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Site;
import dev.atoll.catalog.Table;
import dev.atoll.catalog.TableName;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Dictionary;
import dev.atoll.error.WriteErrors;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.Key;
import dev.atoll.site.Parallel;
import dev.atoll.site.SitePools;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a column's values have been handed out, kept in a row at every voting site. A block belongs to whoever moves
 * a majority of the rows past it from no further than its start. Two majorities share a site, where the second of two
 * overlapping blocks would fail. Half of the sites count as a majority if the first is among them. For a table that
 * lives wholly at one site, that site alone decides, so that the table can be used when no other answers.
 */
final class KeyCounter {
    static final String TABLE = "atoll_counter";

    private static final String INSERT = "INSERT INTO " + TABLE + " (next_value, step, name) VALUES (?, ?, ?)";
    private static final long BACK_OFF_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** The lowest value that is free, and the distance between values. */
    record Mark(long next, long step) {}

    interface Call<T> {
        T at(Connection site) throws SQLException;
    }

    private final SitePools pools;
    private final List<Site> voters;
    private final @Nullable Site sole;
    private final TableName owner;
    private final String name;

    KeyCounter(SitePools pools, Catalog catalog, Table table, Column column) {
        this(pools, catalog, table.name(), table.shell() + " " + column.name());
    }

    /** The owner is what an error names. */
    KeyCounter(SitePools pools, Catalog catalog, TableName owner, String identity) {
        this.pools = pools;
        this.owner = owner;
        Set<String> sites = Stream.ofNullable(catalog.tables().get(owner))
                .flatMap(table -> table.fragments().stream())
                .flatMap(fragment -> fragment.copies().stream())
                .map(Copy::site)
                .collect(Collectors.toSet());
        sole = sites.size() == 1 ? catalog.sites().get(sites.iterator().next()) : null;
        voters = catalog.sites().values().stream()
                .filter(site -> site.voting() || site.equals(sole))
                .toList();
        name = HexFormat.of().formatHex(Key.of(identity).bytes());
    }

    static void createTable(Connection site, Dialect dialect) throws SQLException {
        Dictionary.execute(
                site,
                "CREATE TABLE IF NOT EXISTS " + TABLE
                        + " (name VARCHAR(32) NOT NULL PRIMARY KEY, next_value BIGINT NOT NULL, step BIGINT NOT NULL) "
                        + dialect.schema().tableOptions());
    }

    /** Empty if no value has been handed out. */
    Optional<Mark> read() throws SQLException {
        return atMajority(this::readAt).values().stream().flatMap(List::stream).max(Comparator.comparing(Mark::next));
    }

    private List<Mark> readAt(Connection site) throws SQLException {
        String query = "SELECT next_value, step FROM " + TABLE + " WHERE name = ?";
        return Dictionary.query(site, query, row -> new Mark(row.getLong(1), row.getLong(2)), name);
    }

    /** Whether the values from {@code first} up to the mark are now the caller's. */
    boolean reserve(long first, Mark mark) throws SQLException {
        String update = "UPDATE " + TABLE + " SET next_value = ?, step = ? WHERE name = ? AND next_value <= " + first;

        Map<Site, Boolean> votes =
                atMajority(site -> write(site, update, mark) || (readAt(site).isEmpty() && write(site, INSERT, mark)));
        votes.values().removeIf(granted -> !granted);
        return decide(votes.keySet());
    }

    private boolean decide(Set<Site> sites) {
        if (sole != null) {
            return sites.contains(sole);
        }
        return 2 * sites.size() > voters.size() || (2 * sites.size() == voters.size() && sites.contains(voters.get(0)));
    }

    /** Moves a majority of the rows to the mark, unless they are past it. */
    void raise(Mark mark) throws SQLException {
        String update = "UPDATE " + TABLE + " SET next_value = GREATEST(next_value, ?), step = ? WHERE name = ?";
        atMajority(site -> write(site, update, mark) || write(site, INSERT, mark) || write(site, update, mark));
    }

    /** Waits after losing a race for a range. */
    static void backOff(Context context, int attempt) throws SQLException {
        context.cancellation().check();
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(attempt * BACK_OFF_NANOS));
    }

    private boolean write(Connection site, String sql, Mark mark) throws SQLException {
        try (PreparedStatement statement = site.prepareStatement(sql)) {
            statement.setLong(1, mark.next());
            statement.setLong(2, mark.step());
            statement.setString(3, name);
            return statement.executeUpdate() == 1;
        } catch (SQLException error) {
            // Another instance wrote the row first.
            if (String.valueOf(error.getSQLState()).matches("(23|40)...")) {
                return false;
            }
            throw error;
        }
    }

    void forget() throws SQLException {
        atMajority(site -> {
            try (PreparedStatement statement = site.prepareStatement("DELETE FROM " + TABLE + " WHERE name = ?")) {
                statement.setString(1, name);
                return statement.executeUpdate();
            }
        });
    }

    /** The answers of all voters that answer, which must be enough to decide. */
    private <T> Map<Site, T> atMajority(Call<T> call) throws SQLException {
        List<SQLException> failures = new CopyOnWriteArrayList<>();
        Map<Site, T> given = new ConcurrentHashMap<>();
        Parallel.forEach(
                voters.stream()
                        .filter(site -> site.equals(sole) || pools.isUp(site))
                        .toList(),
                site -> {
                    try (Connection connection = pools.borrow(site)) {
                        given.put(site, withTable(connection, pools.dialect(site), call));
                    } catch (SQLException error) {
                        if (site.equals(sole)) {
                            throw error;
                        }
                        failures.add(error);
                    }
                });
        if (!decide(given.keySet())) {
            for (SQLException failure : failures) {
                // The account lacks the right, which no site's return would mend.
                if (String.valueOf(failure.getSQLState()).matches("42...|90096")) {
                    throw failure;
                }
            }
            throw WriteErrors.noKeyMajority(owner, failures.isEmpty() ? null : failures.get(0));
        }
        return given;
    }

    private static <T> T withTable(Connection site, Dialect dialect, Call<T> call) throws SQLException {
        try {
            return call.at(site);
        } catch (SQLException error) {
            if (!dialect.isMissingTable(error)) {
                throw error;
            }
            try {
                createTable(site, dialect);
            } catch (SQLException perhapsOvertaken) {
                // The second try tells whether another instance made it.
            }
            return call.at(site);
        }
    }
}
