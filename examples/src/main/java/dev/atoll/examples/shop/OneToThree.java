package dev.atoll.examples.shop;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the shop on one database, spreads its tables over three, and runs it again with only its URL changed. */
public final class OneToThree {
    private static final String DATABASE = "h2:mem:shop;DB_CLOSE_DELAY=-1";

    private OneToThree() {}

    public static void main(String[] arguments) throws SQLException {
        System.out.println("One database: " + trade("jdbc:" + DATABASE, List.of("Ann", "Bo", "Cy")));

        try (Connection admin = DriverManager.getConnection("jdbc:atoll:" + DATABASE + ";atoll.admin=true", "sa", "");
                Statement sql = admin.createStatement()) {
            sql.execute("CREATE SITE east URL 'jdbc:h2:mem:east;DB_CLOSE_DELAY=-1'");
            sql.execute("CREATE SITE west URL 'jdbc:h2:mem:west;DB_CLOSE_DELAY=-1'");
            sql.execute("DISTRIBUTE TABLE customer BY HASH (id) (AT home, AT east, AT west)");
            sql.execute("DISTRIBUTE TABLE purchase WITH customer (customer_id)");
        }

        System.out.println("Three databases: " + trade("jdbc:atoll:" + DATABASE, List.of("Bo", "Cy", "Di")));
    }

    private static List<String> trade(String url, List<String> customers) {
        try (ConfigurableApplicationContext shop = new SpringApplicationBuilder(Shop.class)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.datasource.username=sa",
                        "spring.jpa.hibernate.ddl-auto=update",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn")
                .run()) {
            Shop.Till till = shop.getBean(Shop.Till.class);
            customers.forEach(customer -> till.sell(customer, 250));
            return till.totals();
        }
    }
}
