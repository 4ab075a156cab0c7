package dev.atoll.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class BankTest {
    @Test
    void refusedTransferChangesNeitherSite() throws SQLException {
        PrintStream console = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        try {
            Bank.main(new String[0]);
        } finally {
            System.setOut(console);
        }
        assertThat(output.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "Moved 30", "Refused with SQLState 23513", "Account 1 holds 20", "Account 100 holds 80");
    }
}
