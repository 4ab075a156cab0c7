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
import java.util.concurrent.ThreadLocalRandom;

/** Where one site query's large inputs wait for it: temporary tables, or variables of the session. */
final class Staging implements AutoCloseable {
    /** A transaction that has failed runs nothing more, and its rollback clears up instead. */
    private static final String ABORTED = "25P02";

    private interface Work {
        void run(Connection connection) throws SQLException;
    }

    private final Context context;
    private final Site site;
    private final Dialect dialect;
    private final Connection agent;
    private final List<String> drops = new ArrayList<>();

    Staging(Context context, Site site, Connection agent) {
        this.context = context;
        this.site = site;
        this.dialect = Dialect.of(site.dbms());
        this.agent = agent;
    }

    /** Random, because other instances may see the table. */
    static String newName() {
        return "atoll_input_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    /** Empty if the account may not make one, and the query can do without. */
    Optional<Queries.TemporaryTable> create(String name, List<String> columns, List<String> indexes, Input.Use use)
            throws SQLException {
        if (!dialect.queries().mayTryTemporaryTable(agent)) {
            return Optional.empty();
        }
        Queries.TemporaryTable table =
                dialect.queries().temporaryTable(name, columns, indexes, use, agent.getAutoCommit());
        try {
            execute(table.before());
        } catch (SQLException e) {
            if (dialect.queries().deniesTemporaryTable(e)) {
                return Optional.empty();
            }
            throw e;
        }
        drops.addAll(table.drop());
        return Optional.of(table);
    }

    boolean hasVariables() {
        return dialect.queries().variable("", true).isPresent();
    }

    /** Sends an inline relation's parameters ahead, and gives the same relation over the variables that hold them. */
    Sql hold(Sql relation) throws SQLException {
        Sql.Builder held = new Sql.Builder();
        for (Sql.Piece piece : relation.pieces()) {
            if (piece instanceof Sql.Bound) {
                Queries.Variable variable = dialect.queries()
                        .variable(newName(), agent.getAutoCommit())
                        .orElseThrow();
                drops.add(variable.assign().apply(Sql.of("''")).text());
                execute(variable.assign().apply(new Sql(List.of(piece))));
                held.add(variable.value());
            } else {
                held.add(piece);
            }
        }
        return held.build();
    }

    void execute(Sql sql) throws SQLException {
        run(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
                dialect.values().bind(statement, sql, Arguments.NONE);
                context.cancellation().watch(statement);
                try {
                    statement.execute();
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
        try {
            execute(drops);
        } catch (SQLException e) {
            if (!ABORTED.equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
