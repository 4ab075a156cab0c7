package dev.atoll.frameworks;

import dev.atoll.jdbc.AtollDriver;
import dev.atoll.site.AtollUrl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Names the driver to Spring Boot, which otherwise looks a URL up in a fixed list. */
public final class SpringDriverNames implements ApplicationContextInitializer<ConfigurableApplicationContext>, Ordered {
    private static final List<String> SOURCES = List.of("spring.datasource", "spring.flyway", "spring.liquibase");

    /** It comes before the application's own properties: they may still name the site's driver, which refuses this URL. */
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        Map<String, Object> drivers = new HashMap<>();
        for (String source : SOURCES) {
            if (isAtoll(environment.resolvePlaceholders("${" + source + ".url:}"))) {
                drivers.put(source + ".driver-class-name", AtollDriver.class.getName());
            }
        }
        if (!drivers.isEmpty()) {
            environment.getPropertySources().addFirst(new MapPropertySource("atollDriver", drivers));
        }
    }

    private static boolean isAtoll(String url) {
        return AtollUrl.accepts(url.strip());
    }

    /** Other initializers may set the URL. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
