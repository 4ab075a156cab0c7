package dev.atoll.compatibility;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.atoll.compatibility.spring.Bank;
import dev.atoll.tests.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class SpringBootTest {
    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void runsUnderItsOwnPool(Topology topology) throws Exception {
        Applications.assertSame(topology, List.of("account BY HASH (id) (AT home, AT b, AT c)"), target -> {
            Map<String, Object> settings = new HashMap<>();
            settings.put("spring.main.banner-mode", "off");
            settings.put("logging.level.root", "warn");
            settings.put("spring.jpa.hibernate.ddl-auto", "update");

            settings.put("spring.datasource.url", target.url(0));
            settings.put("spring.datasource.username", target.user());
            settings.put("spring.datasource.hikari.maximum-pool-size", 2);
            try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Bank.class)
                    .properties(settings)
                    .run()) {
                Bank.Teller teller = context.getBean(Bank.Teller.class);
                List.of("ann", "bo", "cy", "di").forEach(teller::open);
                teller.transfer("ann", "bo", 30);
                assertThatIllegalStateException().isThrownBy(() -> teller.transfer("cy", "di", 500));
                return teller.richest();
            }
        });
    }
}
