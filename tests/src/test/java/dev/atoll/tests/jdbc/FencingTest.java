package dev.atoll.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A second instance, entering through another site, changes layouts behind the first one's back. */
class FencingTest extends Twins {
    private static void behindItsBack(String... statements) throws SQLException {
        try (Connection other = shop.cluster().connectThrough("b")) {
            Jdbc.execute(other, statements);
        }
    }

    @Test
    void preparedStatementsFollowATableThatMoves() throws SQLException {
        shop.run("CREATE TABLE stock (id INT PRIMARY KEY, n INT)", "INSERT INTO stock VALUES (1, 0)");
        try (Connection connection = shop.cluster().connect();
                PreparedStatement update = connection.prepareStatement("UPDATE stock SET n = n + 1 WHERE id = ?");
                PreparedStatement select = connection.prepareStatement("SELECT n FROM stock")) {
            update.setInt(1, 1);
            int expected = 0;
            for (String layout : List.of("AT b", "AT b COPIES (c)", "BY HASH (id) (AT home, AT c)", "")) {
                connection.setAutoCommit(expected % 2 == 0);
                behindItsBack(layout.isEmpty() ? "UNDISTRIBUTE TABLE stock" : "DISTRIBUTE TABLE stock " + layout);
                update.addBatch();
                assertThat(expected < 2 ? update.executeUpdate() : update.executeBatch()[0])
                        .isOne();
                update.clearBatch();
                assertThat(Jdbc.rows(select.executeQuery())).containsExactly(Integer.toString(++expected));
                connection.setAutoCommit(true);
                shop.assertCopiesAgree();
            }
        }
    }

    @Test
    void aTransactionWhoseSnapshotPredatesTheMoveFailsWhole() throws SQLException {
        shop.run("CREATE TABLE rack (id INT PRIMARY KEY)", "INSERT INTO rack VALUES (1)", "DISTRIBUTE TABLE rack AT c");
        try (Connection connection = shop.cluster().connect()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            Jdbc.execute(connection, "INSERT INTO note VALUES (9, 'lost')");
            behindItsBack("DISTRIBUTE TABLE rack AT b");
            assertThatThrownBy(() -> Jdbc.rows(connection, "SELECT * FROM rack"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
            connection.rollback();
            assertThat(Jdbc.rows(connection, "SELECT id FROM rack UNION ALL SELECT id FROM note WHERE id = 9"))
                    .containsExactly("1");
        }
    }

    @Test
    void writersWaitForAMoveAndLoseNothing() throws Exception {
        shop.run("CREATE TABLE tally (id INT PRIMARY KEY)", "DISTRIBUTE TABLE tally AT b");
        ExecutorService mover = Executors.newSingleThreadExecutor();
        try {
            Future<?> moves = mover.submit(() -> {
                behindItsBack(
                        "DISTRIBUTE TABLE tally BY HASH (id) (AT home, AT c)",
                        "DISTRIBUTE TABLE tally AT c COPIES (b)");
                return true;
            });
            int written = 0;
            while (!moves.isDone()) {
                shop.cluster().execute("INSERT INTO tally VALUES (" + written++ + ")");
            }
            moves.get();
            assertThat(shop.cluster().rows("SELECT COUNT(*) FROM tally")).containsExactly(Integer.toString(written));
            shop.assertCopiesAgree();
        } finally {
            mover.shutdownNow();
        }
    }

    @Test
    void ddlAndMetadataSeeOtherInstancesChanges() throws SQLException {
        behindItsBack("CREATE TABLE late (id INT PRIMARY KEY)", "DISTRIBUTE TABLE late AT c");
        String name = is(Dbms.H2) ? "LATE" : "late";
        assertThat(Jdbc.rows(
                        shop.atoll().getMetaData().getPrimaryKeys(shop.atoll().getCatalog(), null, name)))
                .hasSize(1);
        behindItsBack("CREATE TABLE later (id INT PRIMARY KEY)", "DISTRIBUTE TABLE later AT c");
        shop.cluster().execute("DROP TABLE IF EXISTS later");
        assertThat(shop.cluster().rows("SHOW FRAGMENTS").toString()).doesNotContainIgnoringCase("later");
    }
}
