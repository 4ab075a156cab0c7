package dev.atoll.exec;

import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Queries;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Input;
import dev.atoll.plan.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Makes, fills and drops the temporary tables of one site query. */
final class TemporaryTables implements AutoCloseable {
    /** H2's "not enough rights" and "admin rights are required". */
    private static final Set<String> NO_RIGHTS = Set.of("90096", "90040");

    private interface Work {
        void run(Connection connection) throws SQLException;
    }

    private final Context context;
    private final Site site;
    private final Dialect dialect;
    private final Connection agent;
    private final List<String> drops = new ArrayList<>();

    TemporaryTables(Context context, Site site, Connection agent) {
        this.context = context;
        this.site = site;
        this.dialect = Dialect.of(site.dbms());
        this.agent = agent;
    }

    /** Random, because other instances may see the table. */
    String newName() {
        return "atoll_input_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    /** Empty if the account may not make one, and the query can do without. */
    Optional<Queries.TemporaryTable> create(String name, List<String> columns, List<String> indexes, Input.Use use)
            throws SQLException {
        Queries.TemporaryTable table =
                dialect.queries().temporaryTable(name, columns, indexes, use, agent.getAutoCommit());
        try {
            execute(table.before());
        } catch (SQLException e) {
            if (NO_RIGHTS.contains(String.valueOf(e.getSQLState()))) {
                return Optional.empty();
            }
            throw e;
        }
        drops.addAll(table.drop());
        return Optional.of(table);
    }

    void insert(Sql insert) throws SQLException {
        run(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(insert.text())) {
                dialect.values().bind(statement, insert, Arguments.NONE);
                context.cancellation().watch(statement);
                try {
                    statement.executeUpdate();
                } finally {
                    context.cancellation().forget(statement);
                }
            }
        });
    }

    void execute(List<String> statements) throws SQLException {
        if (statements.isEmpty()) {
            return;
        }
        run(connection -> {
            try (Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }

    private void run(Work work) throws SQLException {
        if (!dialect.queries().sharesTemporaryTables()) {
            work.run(agent);
            return;
        }
        try (Connection side = context.pools().borrow(site)) {
            context.pools().commitLock(site).inTurn(() -> work.run(side));
        }
    }

    @Override
    public void close() throws SQLException {
        execute(drops);
    }
}
