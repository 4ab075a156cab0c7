package dev.atoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class MainTest {
    private final StringWriter output = new StringWriter();

    @Test
    void demoJoinsAndTransfersAcrossSites() {
        assertThat(run("demo")).as(output.toString()).isZero();
        assertThat(output.toString())
                .containsPattern("(?i)country +\\S+ +us +secondary")
                .containsPattern("Germany +Kettle +3 +119.70")
                .containsPattern("Ada +75.00\\s+Grace +125.00");
    }

    @Test
    void unknownCommandIsAUsageError() {
        assertThat(run("dmeo")).isEqualTo(2);
        assertThat(output.toString()).contains("dmeo");
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
