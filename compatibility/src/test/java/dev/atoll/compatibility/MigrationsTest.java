package dev.atoll.compatibility;

import dev.atoll.catalog.Dbms;
import dev.atoll.compatibility.Applications.Target;
import dev.atoll.tests.IsolatedLoader;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Migrations that distribute a table, and then go on changing it. */
class MigrationsTest {
    /** Liquibase keeps its lock and history in static fields, so each instance needs classes of its own. */
    private static final List<IsolatedLoader> LIQUIBASES = Stream.generate(
                    () -> new IsolatedLoader("liquibase.", "dev.atoll.frameworks.", LiquibaseUpdate.class.getName()))
            .limit(2)
            .toList();

    /** Preconditions make Liquibase take a snapshot of the distributed table. */
    private static final String CHANGES = """
            databaseChangeLog:
              - include: {file: %s.sql}
              - changeSet:
                  id: typed
                  author: test
                  preConditions:
                    - tableExists: {tableName: account}
                    - columnExists: {tableName: account, columnName: balance}
                    - indexExists: {tableName: account, indexName: account_owner}
                    - primaryKeyExists: {tableName: account}
                  changes:
                    - addColumn: {tableName: account, columns: [column: {name: code, type: int, valueComputed: id}]}
                    - addNotNullConstraint: {tableName: account, columnName: code, columnDataType: int}
                    - addUniqueConstraint: {tableName: account, columnNames: code}
                    - renameColumn: {tableName: account, oldColumnName: owner, newColumnName: holder, columnDataType: varchar(20)}
                    - modifyDataType: {tableName: account, columnName: balance, newDataType: bigint}
            """;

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
            flyway(target, 0).baseline();
            // Flyway's lock on H2 ends with the first DDL, which commits.
            int instances = topology.dialect() == Dbms.H2 ? 1 : 2;
            List<Integer> counts =
                    atOnce(instances, instance -> () -> flyway(target, instance).migrate().migrationsExecuted);
            int applied = counts.stream().mapToInt(Integer::intValue).sum();
            return List.of(applied, flyway(target, 0).migrate().migrationsExecuted, accounts(target));
        });
    }

    private static <T> List<T> atOnce(int instances, IntFunction<Callable<T>> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(instances);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(
                    IntStream.range(0, instances).mapToObj(work).toList())) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }

    private Flyway flyway(Target target, int instance) {
        return Flyway.configure()
                .dataSource(target.url(instance), target.user(), "")
                .locations("filesystem:" + directory)
                .load();
    }

    @ParameterizedTest
    @MethodSource("dev.atoll.compatibility.Applications#topologies")
    void liquibaseMigratesOnceFromTwoInstances(Topology topology) throws Exception {
        Applications.assertSame(topology, List.of("account"), target -> {
            // Liquibase's lock does not cover the making of its own tables.
            String empty = "--liquibase formatted sql\n--changeset test:0\nSELECT 1;\n";
            StringBuilder log = new StringBuilder(empty);
            for (String step : steps(target)) {
                log.append("--changeset test:%d\n%s\n".formatted(log.length(), step));
            }
            String name = "changes-" + topology + target.distributed();
            Files.writeString(directory.resolve(name + "-empty.sql"), empty);
            Files.writeString(directory.resolve(name + ".sql"), log);
            Files.writeString(directory.resolve(name + ".yaml"), CHANGES.formatted(name));
            liquibase(target, 0, name + "-empty.sql").call();
            atOnce(2, instance -> liquibase(target, instance, name + ".yaml"));
            liquibase(target, 1, name + ".yaml").call();
            return accounts(target);
        });
    }

    private Callable<Object> liquibase(Target target, int instance, String log) {
        return () -> LIQUIBASES
                .get(instance)
                .call(LiquibaseUpdate.class, target.url(instance), target.user(), directory.toString(), log);
    }
}
