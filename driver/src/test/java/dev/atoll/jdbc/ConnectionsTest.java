package dev.atoll.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ConnectionsTest {
    private final String site = "h2:mem:" + UUID.randomUUID();

    private static String value(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getString(1);
        }
    }

    @Test
    void anOrdinaryDatabaseGetsNothingOfAtolls() throws SQLException {
        try (Connection plain = DriverManager.getConnection("jdbc:" + site);
                Connection atoll = DriverManager.getConnection("jdbc:atoll:" + site)) {
            atoll.createStatement().execute("CREATE TABLE t (id INT); INSERT INTO t VALUES (7)");
            assertThat(value(
                            plain,
                            "SELECT LISTAGG(table_name) FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                    .isEqualTo("T");
            assertThat(value(atoll, "EXPLAIN SELECT * FROM t")).isEqualTo(value(plain, "EXPLAIN SELECT * FROM t"));
        }
    }

    @Test
    void aWrongPasswordFailsWhileTheRightOneIsInUse() throws SQLException {
        AtollDataSource source = new AtollDataSource();
        source.setUrl("jdbc:atoll:" + site);
        source.setUser("owner");
        source.setPassword("right");
        try (Connection connection = source.getConnection()) {
            assertThatThrownBy(() -> source.getConnection("owner", "wrong")).hasMessageContaining("password");
            assertThat(value(connection, "SELECT CURRENT_USER")).isEqualTo("OWNER");
        }
    }

    @Test
    void openingAnotherConnectionOpensNoneAtTheSite() throws SQLException {
        try (Connection first = DriverManager.getConnection("jdbc:atoll:" + site)) {
            String sessions = "SELECT COUNT(*) FROM information_schema.sessions";
            int before = Integer.parseInt(value(first, sessions));
            List<Connection> others = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                others.add(DriverManager.getConnection("jdbc:atoll:" + site));
            }
            assertThat(Integer.parseInt(value(first, sessions))).isLessThan(before + 3);
            for (Connection other : others) {
                other.close();
            }
        }
    }

    @Test
    void aDatabaseInMemoryLivesExactlyAsLongAsWithItsOwnDriver() throws SQLException {
        String tables = "SELECT COUNT(*) FROM information_schema.tables WHERE table_name = 'T'";
        for (String options : List.of("", "kept;DB_CLOSE_DELAY=-1")) {
            String url = "jdbc:atoll:" + site + options;
            try (Connection first = DriverManager.getConnection(url)) {
                try (Connection second = DriverManager.getConnection(url)) {
                    second.createStatement().execute("CREATE TABLE t (id INT)");
                }
                assertThat(value(first, tables)).isEqualTo("1");
            }
            try (Connection later = DriverManager.getConnection(url)) {
                assertThat(value(later, tables)).isEqualTo(options.isEmpty() ? "0" : "1");
            }
        }
    }

    @Test
    void closingClosesStatementsAndRollsBack() throws SQLException {
        try (Connection observer = DriverManager.getConnection("jdbc:atoll:" + site)) {
            observer.createStatement().execute("CREATE TABLE t (id INT)");
            Connection connection = DriverManager.getConnection("jdbc:atoll:" + site);
            connection.setAutoCommit(false);
            connection.createStatement().execute("INSERT INTO t VALUES (1)");
            Statement statement = connection.createStatement();
            ResultSet rows = statement.executeQuery("SELECT * FROM t");
            connection.close();
            assertThat(List.of(statement.isClosed(), rows.isClosed(), !connection.isValid(0)))
                    .containsOnly(true);
            assertThatThrownBy(connection::createStatement).hasMessageContaining("closed");
            assertThat(value(observer, "SELECT COUNT(*) FROM t")).isEqualTo("0");
        }
    }

    @Test
    void unwrapReachesTheDriverOfHome() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:atoll:" + site)) {
            assertThat(connection.isWrapperFor(org.h2.jdbc.JdbcConnection.class))
                    .isTrue();
            assertThat(connection.unwrap(org.h2.jdbc.JdbcConnection.class).isClosed())
                    .isFalse();
            assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
        }
    }
}
