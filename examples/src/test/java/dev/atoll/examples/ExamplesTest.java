package dev.atoll.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.atoll.examples.shop.OneToThree;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    private interface Example {
        void run(String[] arguments) throws SQLException;
    }

    @Test
    void theBanksRefusedTransferChangesNeitherSite() throws SQLException {
        assertThat(output(Bank::main))
                .containsExactly(
                        "Moved 30", "Refused with SQLState 23513", "Account 1 holds 20", "Account 100 holds 80");
    }

    @Test
    void theShopKeepsItsRowsAndGoesOnSelling() throws SQLException {
        assertThat(output(OneToThree::main))
                .containsExactly(
                        "One database: [Ann 250, Bo 250, Cy 250]",
                        "Three databases: [Ann 250, Bo 500, Cy 500, Di 250]");
    }

    @Test
    void mixedSitesAnswerAsOnePostgresql() throws SQLException {
        assumeTrue(Stream.of("ATOLL_TEST_MYSQL", "ATOLL_TEST_POSTGRESQL")
                .noneMatch(server -> System.getenv().getOrDefault(server, "").isEmpty()));
        assertThat(output(MixedSites::main))
                .containsExactlyInAnyOrder(
                        "Site home runs postgresql",
                        "Site coast runs mysql",
                        "Site hills runs h2",
                        "Hour 1: 17.5 14.5 11.5",
                        "Hour 2: 18.0 15.0 12.0");
    }

    @Test
    void theBranchOfficeMergesWhatItDidOffline() throws SQLException {
        assertThat(output(BranchOffice::main))
                .filteredOn(line -> line.startsWith(" "))
                .containsExactly(
                        "  leeds | customer | 1 | publisher | {\"id\":1,\"name\":\"Ada\",\"town\":\"Leeds\",\"phone\":\"999\",\"credit\":500}",
                        "  Ada King | 999 | 200 | kettle",
                        "  Ada King | 999 | 200 | teapot");
    }

    private static List<String> output(Example example) throws SQLException {
        PrintStream console = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        try {
            example.run(new String[0]);
        } finally {
            System.setOut(console);
        }
        return output.toString(StandardCharsets.UTF_8).lines().toList();
    }
}
