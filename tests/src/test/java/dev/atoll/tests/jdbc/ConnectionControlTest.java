package dev.atoll.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Jdbc;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.rowset.serial.SerialClob;
import org.junit.jupiter.api.Test;

/** The less travelled parts of JDBC: changing a result, calls, aborting, time-outs, and a pool's next borrower. */
class ConnectionControlTest extends Twins {
    @Test
    void resultsCanBeChanged() throws Exception {
        for (String filter : List.of("id = 2", "id < 5")) {
            for (int type : List.of(ResultSet.TYPE_FORWARD_ONLY, ResultSet.TYPE_SCROLL_INSENSITIVE)) {
                same((connection, seen) -> {
                    connection.setAutoCommit(false);
                    try (Statement statement = connection.createStatement(type, ResultSet.CONCUR_UPDATABLE);
                            ResultSet rows = statement.executeQuery(
                                    "SELECT name, id, price FROM item WHERE " + filter + " ORDER BY id")) {
                        seen.add(rows.getConcurrency(), rows.getType());
                        change(rows, seen);
                        if (type != ResultSet.TYPE_FORWARD_ONLY) {
                            rows.moveToInsertRow();
                            rows.updateInt("id", 60);
                            rows.updateString("name", "new");
                            rows.insertRow();
                            rows.moveToCurrentRow();
                            seen.add(
                                    rows.last(),
                                    rows.getRow(),
                                    rows.getString(1),
                                    rows.first(),
                                    rows.getInt(2),
                                    rows.getString(3));
                        }
                    }
                    seen.query(connection, "SELECT * FROM item ORDER BY id");
                    connection.rollback();
                });
            }
        }
    }

    private static void change(ResultSet rows, Transcript seen) throws SQLException {
        while (rows.next()) {
            int id = rows.getInt("id");
            seen.add(id, rows.getRow());
            if (id == 3) {
                rows.deleteRow();
                continue;
            }
            rows.updateString("name", "dropped");
            rows.cancelRowUpdates();
            rows.updateBigDecimal("price", new BigDecimal("7.25"));
            seen.add(rows.getBigDecimal("price"));
            if (id == 4) {
                rows.updateNull("price");
            }
            rows.updateRow();
            seen.add(rows.getString("name"), rows.getBigDecimal("price"), rows.wasNull());
        }
    }

    @Test
    void changingAResultsKeyMovesItsRow() throws SQLException {
        try (Connection connection = shop.cluster().connect();
                Statement statement =
                        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
            connection.setAutoCommit(false);
            ResultSet rows = statement.executeQuery("SELECT id, name FROM item");
            while (rows.next()) {
                int id = rows.getInt(1);
                rows.updateInt(1, id + 100);
                rows.updateRow();
                assertThat(rows.getString(2)).isEqualTo("item " + id);
                assertThat(Jdbc.rows(connection, "SELECT name FROM item WHERE id = ?", id + 100))
                        .containsExactly("item " + id);
            }
            assertThat(Jdbc.rows(connection, "SELECT COUNT(*), MIN(id) FROM item"))
                    .containsExactly("9|101");
            ResultSet keyless = statement.executeQuery("SELECT name FROM item");
            keyless.next();
            assertThatThrownBy(() -> keyless.updateString(1, "x")).hasMessageContaining("primary key");
        }
    }

    @Test
    void largeObjectsAreFoundWhereverTheirRowsAre() throws Exception {
        assumeTrue(is(Dbms.POSTGRESQL));
        shop.run(
                "CREATE TABLE scan (id INT PRIMARY KEY, content OID)",
                "INSERT INTO scan SELECT id, lo_from_bytea(0, 'old') FROM generate_series(1, 4) id",
                "DISTRIBUTE TABLE scan BY HASH (id) (AT b, AT c COPIES (home))");
        same((connection, seen) -> {
            connection.setAutoCommit(false);
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO scan VALUES (?, ?)")) {
                for (int id = 5; id <= 8; id++) {
                    insert.setInt(1, id);
                    insert.setClob(2, new SerialClob(("new " + id).toCharArray()));
                    insert.executeUpdate();
                }
            }
            connection.commit();
            Jdbc.execute(connection, "UPDATE scan SET id = id + 10");
            try (Statement statement = connection.createStatement()) {
                for (String filter : List.of("id = 11", "id = 15", "id > 0")) {
                    for (ResultSet rows =
                                    statement.executeQuery("SELECT content FROM scan WHERE " + filter + " ORDER BY id");
                            rows.next(); ) {
                        seen.add(
                                rows.getClob(1).getSubString(1, 3),
                                rows.getBlob(1).length());
                    }
                }
            }
        });
    }

    @Test
    void aBatchOfOneCountsAndFailsAsABatch() throws Exception {
        same((connection, seen) -> {
            try (PreparedStatement update = connection.prepareStatement("UPDATE item SET name = ? WHERE id = 3")) {
                for (String name : Arrays.asList("item 3", null)) {
                    update.setString(1, name);
                    update.addBatch();
                    try {
                        seen.add(update.executeBatch());
                    } catch (BatchUpdateException e) {
                        seen.add(e.getSQLState(), e.getUpdateCounts());
                    }
                }
            }
        });
    }

    @Test
    void parametersAreDescribedAndLabelled() throws Exception {
        same((connection, seen) -> {
            try (PreparedStatement query =
                    connection.prepareStatement("SELECT ?, id + ?, name FROM item WHERE price > ? ORDER BY id")) {
                ParameterMetaData parameters = query.getParameterMetaData();
                seen.add(parameters.getParameterCount());
                seen.attempt(() -> parameters.getParameterTypeName(3));
                for (int run = 1; run <= 2; run++) {
                    query.setString(1, "text " + run);
                    query.setInt(2, run);
                    query.setInt(3, 5);
                    ResultSet rows = query.executeQuery();
                    seen.add(
                            rows.getMetaData().getColumnLabel(1),
                            rows.getMetaData().getColumnLabel(2));
                    seen.rows(rows);
                }
            }
        });
    }

    @Test
    void callsHaveOutputParametersAndTheSessionsState() throws Exception {
        assumeTrue(!is(Dbms.H2));
        shop.run(
                is(Dbms.MYSQL)
                        ? "CREATE PROCEDURE twice(INOUT n INT, OUT word TEXT) BEGIN SET n = n * 2, @tenant = 'called';"
                                + " SELECT body INTO word FROM note WHERE id = 1; SELECT id FROM note ORDER BY id; END"
                        : "CREATE FUNCTION twice(INOUT n INT, OUT word TEXT) LANGUAGE sql AS"
                                + " $$ SELECT n * 2, body FROM note WHERE id = 1 AND set_config('IntervalStyle', 'iso_8601', false) > '' $$");
        same((connection, seen) -> {
            try (CallableStatement call = connection.prepareCall("{call twice(?, ?)}")) {
                call.setInt(1, 21);
                call.registerOutParameter(1, Types.INTEGER);
                call.registerOutParameter(2, Types.VARCHAR);
                if (call.execute()) {
                    seen.rows(call.getResultSet());
                }
                seen.add(call.getInt(1), call.getString(2), call.wasNull(), call.getConnection() == connection);
            }
            seen.query(
                    connection,
                    "SELECT " + (is(Dbms.MYSQL) ? "@tenant" : "current_setting('IntervalStyle')") + " FROM item");
        });
    }

    @Test
    void abortEndsARunningStatementAndItsTransaction() throws Exception {
        assumeTrue(!is(Dbms.H2));
        try (Connection connection = shop.cluster().connect()) {
            connection.setAutoCommit(false);
            Jdbc.execute(connection, "UPDATE item SET name = 'aborted'");
            CompletableFuture<Void> running = CompletableFuture.runAsync(
                    () -> assertThatThrownBy(() -> {
                                // MySQL's SLEEP just returns when it is stopped.
                                Jdbc.rows(connection, sleep(600));
                                connection.commit();
                            })
                            .isInstanceOf(SQLException.class),
                    task -> new Thread(task).start());
            String sleepers = is(Dbms.MYSQL)
                    ? "SELECT 1 FROM performance_schema.processlist WHERE state = 'User sleep' AND info LIKE '%SLEEP(600)%'"
                    : "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%sleep(600)%'";
            while (!running.isDone()
                    && shop.cluster().site("home").rows(sleepers).isEmpty()) {
                Thread.sleep(20);
            }
            connection.abort(Runnable::run);
            running.get(1, TimeUnit.MINUTES);
            assertThat(connection.isClosed()).isTrue();
            assertThat(connection.isValid(1)).isFalse();
        }
        shop.run("UPDATE item SET name = name", "SELECT name FROM item");
    }

    @Test
    void aNetworkTimeOutHoldsAtEverySiteAndForNoOtherConnection() throws Exception {
        assumeTrue(!is(Dbms.H2));
        try (Connection connection = shop.cluster().connect()) {
            Jdbc.rows(connection, "SELECT * FROM item");
            connection.setNetworkTimeout(Runnable::run, 200);
            assertThat(connection.getNetworkTimeout()).isEqualTo(200);
            assertThatThrownBy(() -> Jdbc.rows(connection, sleep(2)))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).startsWith("08"));
        }
        assertThat(shop.cluster().rows(sleep(0.4))).hasSize(1);
    }

    private String sleep(Number seconds) {
        return "SELECT " + (is(Dbms.MYSQL) ? "SLEEP(" : "pg_sleep(") + seconds + ") FROM item WHERE id = 5";
    }

    @Test
    void whatAPoolResetsIsResetAtEverySite() throws Exception {
        String schema = is(Dbms.H2) ? "PUBLIC" : "public";
        String state = "SELECT id, " + (is(Dbms.MYSQL) ? "@@transaction_isolation" : "CURRENT_SCHEMA")
                + " FROM item ORDER BY id";
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(shop.cluster().url());
            pool.setDataSourceProperties(shop.cluster().properties());
            pool.setSchema(is(Dbms.MYSQL) ? null : schema);
            pool.setMaximumPoolSize(1);
            List<String> fresh = shop.cluster().rows(state);
            try (Connection first = pool.getConnection()) {
                first.setSchema(is(Dbms.H2) ? "INFORMATION_SCHEMA" : "information_schema");
                first.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
                first.setAutoCommit(false);
                Jdbc.execute(first, "UPDATE " + (is(Dbms.MYSQL) ? "" : schema + ".") + "item SET name = 'left open'");
            }
            try (Connection second = pool.getConnection()) {
                assertThat(Jdbc.rows(second, state)).isEqualTo(fresh);
                assertThat(Jdbc.rows(second, "SELECT id FROM item WHERE name = 'left open'"))
                        .isEmpty();
            }
        }
    }
}
