package dev.atoll.tests;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema with its layout on the sites home, b and c, its generated rows, and queries by name. */
public record Workload(List<Relation> tables, Map<String, String> queries) {
    /**
     * One table.
     *
     * @param columns definitions as in CREATE TABLE
     * @param indexes each one's columns
     * @param hashColumn null for a table that is at every site
     */
    public record Relation(
            String name,
            List<String> columns,
            String primaryKey,
            List<String> indexes,
            @Nullable String hashColumn,
            Supplier<Stream<List<?>>> rows) {
        public void create(Connection connection) throws SQLException {
            Jdbc.execute(
                    connection,
                    "CREATE TABLE %s (%s, PRIMARY KEY (%s))".formatted(name, String.join(", ", columns), primaryKey));
        }

        public void fill(Connection connection) throws SQLException {
            Jdbc.insert(connection, name, rows.get());
        }

        public void index(Connection connection) throws SQLException {
            for (int i = 0; i < indexes.size(); i++) {
                Jdbc.execute(connection, "CREATE INDEX %s_%d ON %s (%s)".formatted(name, i, name, indexes.get(i)));
            }
        }
    }

    public static Workload named(String name, double scale) {
        return switch (name) {
            case "tpch" -> Tpch.standard(scale);
            case "tpch-alternative" -> Tpch.alternative(scale);
            case "tpcds" -> Tpcds.workload(scale);
            default ->
                throw new IllegalArgumentException(
                        "No workload " + name + "; there are tpch, tpch-alternative and tpcds");
        };
    }

    /** Fills one plain database. */
    public void load(Database database) throws SQLException {
        try (Connection connection = database.withFastBatches().connect()) {
            for (Relation table : tables) {
                table.create(connection);
                table.fill(connection);
                table.index(connection);
            }
        }
        database.analyze();
    }

    /** Fills a cluster through Atoll. */
    public void load(Cluster cluster) throws SQLException {
        for (Relation table : tables) {
            table.create(cluster.atoll());
            cluster.execute("DISTRIBUTE TABLE " + table.name()
                    + (table.hashColumn() == null
                            ? " AT home COPIES (b, c)"
                            : " BY HASH (" + table.hashColumn() + ") (AT home, AT b, AT c)"));
            table.fill(cluster.atoll());
            table.index(cluster.atoll());
        }
        cluster.analyze(tables.stream().map(Relation::name).toList());
    }
}
