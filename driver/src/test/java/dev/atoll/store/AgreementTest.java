package dev.atoll.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.store.Simulation.Fault;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgreementTest {
    private static final int SEEDS = Integer.getInteger("atoll.test.seeds", 100);

    @Test
    void competingInstancesAgreeWhateverTheNetworkDoes() throws SQLException {
        int acknowledged = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Simulation simulation = new Simulation(seed, Fault.NONE);
            assertThat(simulation.run()).as("seed %d", seed).isEmpty();
            acknowledged += simulation.acknowledged();
        }
        assertThat(acknowledged).as("updates that got through").isGreaterThan(SEEDS * 10);
    }

    @ParameterizedTest
    @EnumSource(names = {"BROKEN_PROMISES", "HIDDEN_PROPOSALS"})
    void theSimulationNoticesABrokenProtocol(Fault fault) throws SQLException {
        List<String> violations = List.of();
        for (int seed = 0; seed < SEEDS && violations.isEmpty(); seed++) {
            violations = new Simulation(seed, fault).run();
        }
        assertThat(violations).isNotEmpty();
    }
}
