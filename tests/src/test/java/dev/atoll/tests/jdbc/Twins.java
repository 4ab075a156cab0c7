package dev.atoll.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Topology;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that run one JDBC program on a small distributed shop and on a plain copy of it, in each dialect. */
@ParameterizedClass
@MethodSource("topologies")
abstract class Twins {
    static Differential shop;

    @Parameter
    Topology topology;

    /** A use of a connection that notes what it sees. */
    interface Program {
        void run(Connection connection, Transcript seen) throws Exception;
    }

    static List<Topology> topologies() {
        return Topology.selectedOr(Topology.H2, Topology.MYSQL, Topology.POSTGRESQL);
    }

    @BeforeParameterizedClassInvocation
    static void open(Topology topology) throws SQLException {
        shop = Differential.start(topology);
        shop.run(
                "CREATE TABLE note (id INT PRIMARY KEY, body VARCHAR(20))",
                "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, price DECIMAL(8,2), added TIMESTAMP NULL)",
                "CREATE INDEX item_name ON item (name)",
                "CREATE TABLE part (id INT, n INT, PRIMARY KEY (id, n), CONSTRAINT part_item FOREIGN KEY (id) REFERENCES item (id))",
                "INSERT INTO note VALUES (1, 'plain'), (2, 'text')",
                IntStream.rangeClosed(1, 9)
                        .mapToObj(
                                id -> "(%1$d, 'item %1$d', %1$d.50, TIMESTAMP '2024-03-0%1$d 12:00:00')".formatted(id))
                        .collect(Collectors.joining(", ", "INSERT INTO item VALUES ", "")),
                "DISTRIBUTE TABLE item BY HASH (id) (AT home, AT b, AT c)",
                "DISTRIBUTE TABLE part WITH item (id)");
    }

    @AfterParameterizedClassInvocation
    static void close() throws SQLException {
        shop.close();
    }

    boolean is(Dbms dialect) {
        return topology.dialect() == dialect;
    }

    /** The program must see the same on new connections to both databases. Gives what it saw. */
    static List<String> same(Program program) throws Exception {
        Transcript expected = new Transcript();
        try (Connection plain = shop.cluster().oracle().connect()) {
            program.run(plain, expected);
        }
        Transcript actual = new Transcript();
        try (Connection atoll = shop.cluster().connect()) {
            program.run(atoll, actual);
        }
        assertThat(actual.lines()).isNotEmpty().containsExactlyElementsOf(expected.lines());
        return actual.lines();
    }
}
