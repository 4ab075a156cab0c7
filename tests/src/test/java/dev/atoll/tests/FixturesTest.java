package dev.atoll.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other tests are only worth what these fixtures notice. */
class FixturesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT 1 a                | SELECT 2 a                 | rows
            SELECT 1 a                | SELECT 1 b                 | columns
            SELECT 1 a                | SELECT CAST(1 AS BIGINT) a | columns
            SELECT 1.0 a              | SELECT 1.00 a              | rows
            SELECT 'NULL' a           | SELECT NULLIF('a', 'a') a  | rows
            VALUES 1, 1, 2            | VALUES 1, 2, 2             | rows
            VALUES 1, 1               | VALUES 1                   | rows
            VALUES 1, 2 ORDER BY 1    | VALUES 2, 1                | rows
            SELECT 1 / 0              | SELECT 1                   | errors
            SELECT 1 / 0              | SELECT nothing             | errors
            """)
    void outcomesDiffer(String expected, String actual, String difference) throws SQLException {
        try (Database database = Database.h2InMemory();
                Connection connection = database.connect()) {
            assertThat(Outcome.of(connection, actual)
                            .differenceFrom(Outcome.of(connection, expected), Differential.isOrdered(expected)))
                    .hasValueSatisfying(text -> assertThat(text).startsWith(difference));
        }
    }

    @Test
    void onlyTheOutermostOrderCounts() {
        assertThat(Differential.isOrdered("SELECT ')' FROM t order  by 1")).isTrue();
        assertThat(Differential.isOrdered("SELECT 'ORDER BY', RANK() OVER (ORDER BY a) FROM t"))
                .isFalse();
    }

    @Test
    void relayCountsAndCuts() throws IOException, SQLException {
        try (Database database = Servers.create(Dbms.POSTGRESQL);
                Relay relay = new Relay(database.address());
                Connection connection = database.via(relay.address()).connect()) {
            long bytes = relay.bytes();
            long roundTrips = relay.roundTrips();
            Jdbc.rows(connection, "SELECT repeat('x', 100000)");
            assertThat(relay.bytes() - bytes).isBetween(100_000L, 100_300L);
            assertThat(relay.roundTrips() - roundTrips).isEqualTo(1);

            relay.cut();
            assertThatThrownBy(() -> Jdbc.rows(connection, "SELECT 1")).isInstanceOf(SQLException.class);
            relay.restore();
            assertThat(database.via(relay.address()).rows("SELECT 1")).containsExactly("1");
        }
    }
}
