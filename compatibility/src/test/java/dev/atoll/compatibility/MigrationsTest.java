package dev.atoll.compatibility;

import com.zaxxer.hikari.HikariDataSource;
import dev.atoll.catalog.Dbms;
import dev.atoll.compatibility.Applications.Target;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Migrations that distribute a table, and then go on changing it. */
class MigrationsTest {
    @TempDir
    Path directory;

    private static List<String> steps(Target target) {
        return List.of(
                "CREATE TABLE account (id INT PRIMARY KEY, owner VARCHAR(20));\n"
                        + "INSERT INTO account VALUES (1, 'ann'), (2, 'bo'), (3, 'cy');",
                target.layout("DISTRIBUTE TABLE account BY HASH (id) (AT b, AT c COPIES (home))") + ";",
                "ALTER TABLE account ADD COLUMN balance INT DEFAULT 5;\nCREATE INDEX account_owner ON account (owner);\n"
                        + "UPDATE account SET balance = balance + id;");
    }

    private static List<String> accounts(Target target) throws SQLException {
        try (Connection connection = target.connect()) {
            return Jdbc.rows(connection, "SELECT * FROM account ORDER BY id");
        }
    }

    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void flywayMigratesOnceFromTwoInstances(Topology topology) throws Exception {
        Applications.assertSame(topology, List.of("account"), target -> {
            List<String> steps = steps(target);
            for (int i = 0; i < steps.size(); i++) {
                Files.writeString(directory.resolve("V" + (i + 2) + "__step.sql"), steps.get(i));
            }
            try (HikariDataSource pool = target.pool()) {
                flyway(pool).baseline();
            }
            // Flyway's lock on H2 ends with the first DDL, which commits.
            int instances = topology.dialect() == Dbms.H2 ? 1 : 2;
            List<CompletableFuture<Integer>> runs = IntStream.range(0, instances)
                    .mapToObj(instance -> CompletableFuture.supplyAsync(
                            () -> migrate(target, instance), task -> new Thread(task).start()))
                    .toList();
            int applied = runs.stream().mapToInt(CompletableFuture::join).sum();
            return List.of(applied, migrate(target, 0), accounts(target));
        });
    }

    private int migrate(Target target, int instance) {
        try (HikariDataSource pool = target.pool()) {
            if (target.distributed()) {
                // Other settings make another instance, with a catalog of its own.
                pool.addDataSourceProperty("atoll.poolSize", Integer.toString(10 + instance));
            }
            return flyway(pool).migrate().migrationsExecuted;
        }
    }

    private Flyway flyway(DataSource pool) {
        return Flyway.configure()
                .dataSource(pool)
                .locations("filesystem:" + directory)
                .load();
    }

    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void liquibaseMigratesOnce(Topology topology) throws Exception {
        System.setProperty("liquibase.analytics.enabled", "false");
        Applications.assertSame(topology, List.of("account"), target -> {
            StringBuilder log = new StringBuilder("--liquibase formatted sql\n");
            for (String step : steps(target)) {
                log.append("--changeset test:")
                        .append(log.length())
                        .append('\n')
                        .append(step)
                        .append('\n');
            }
            String name = "changes-" + topology + target.distributed() + ".sql";
            Files.writeString(directory.resolve(name), log);
            for (int run = 0; run < 2; run++) {
                try (Connection connection = target.connect();
                        Liquibase liquibase = new Liquibase(
                                name, new DirectoryResourceAccessor(directory), new JdbcConnection(connection))) {
                    liquibase.update("");
                }
            }
            return accounts(target);
        });
    }
}
