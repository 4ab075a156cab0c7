package dev.atoll.tests.queries;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares plans with those in {@code plans.txt}. {@code -Datoll.test.rewrite=true} writes that file anew. */
class PlansTest {
    private static final Path GOLDEN = Path.of("src/test/resources/plans.txt");

    private static Differential both;

    @BeforeAll
    static void load() throws SQLException {
        both = Differential.start(Topology.H2);
        both.run(
                "CREATE TABLE region (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE customer (id INT PRIMARY KEY, region INT, name VARCHAR(40), vip BOOLEAN)",
                "CREATE TABLE sale (id INT PRIMARY KEY, customer INT, product INT, amount DECIMAL(8,2))",
                "CREATE TABLE line (sale INT, n INT, qty INT, PRIMARY KEY (sale, n))",
                "CREATE TABLE product (id INT PRIMARY KEY, name VARCHAR(40), cost DECIMAL(8,2), photo VARCHAR(200))",
                "INSERT INTO region SELECT X, 'region ' || X FROM SYSTEM_RANGE(0, 9)",
                "INSERT INTO customer SELECT X, MOD(X, 10), 'customer number ' || X, MOD(X, 50) = 0 FROM SYSTEM_RANGE(0, 599)",
                "INSERT INTO sale SELECT X, MOD(X * 7, 600), MOD(X * 11, 200), MOD(X * 13, 900) FROM SYSTEM_RANGE(0, 5999)",
                "INSERT INTO line SELECT X / 2, MOD(X, 2), MOD(X, 9) FROM SYSTEM_RANGE(0, 11999)",
                "INSERT INTO product SELECT X, 'product ' || X, X, REPEAT('x', 200) FROM SYSTEM_RANGE(0, 199)",
                "DISTRIBUTE TABLE region AT home COPIES (b, c)",
                "DISTRIBUTE TABLE customer BY HASH (id) (AT home, AT b, AT c)",
                "DISTRIBUTE TABLE sale BY HASH (id) (AT home, AT b, AT c)",
                "DISTRIBUTE TABLE line WITH sale (sale)",
                "DISTRIBUTE TABLE product BY COLUMNS ((cost) AT b, (photo) AT c, OTHERWISE AT b)");
    }

    @AfterAll
    static void drop() throws SQLException {
        both.close();
    }

    @Test
    void plansAreAsRecordedAndGiveTheRightRows() throws SQLException, IOException {
        Path file = Files.exists(GOLDEN) ? GOLDEN : Path.of("tests").resolve(GOLDEN);
        String recorded = Files.readString(file);
        StringBuilder planned = new StringBuilder();
        for (String line : recorded.lines().toList()) {
            if (line.startsWith("# ")) {
                planned.append(planned.isEmpty() ? "" : "\n").append(line).append('\n');
            } else if (line.startsWith("query: ")) {
                String query = line.substring("query: ".length());
                planned.append(line).append('\n').append(shape(query));
                both.succeeds(query);
            }
        }
        if (Boolean.getBoolean("atoll.test.rewrite")) {
            Files.writeString(file, planned);
        }
        assertThat(planned.toString()).isEqualTo(recorded);
    }

    @Test
    void analyzeCountsWhatEachSiteGave() throws SQLException {
        String json = Jdbc.rows(both.atoll(), "EXPLAIN ANALYZE FORMAT JSON SELECT id FROM sale WHERE amount >= 0")
                .get(0);
        JsonObject plan = JsonParser.parseString(json).getAsJsonObject();
        JsonArray queries =
                plan.getAsJsonArray("steps").get(0).getAsJsonObject().getAsJsonArray("queries");
        assertThat(queries.asList().stream()
                        .mapToInt(query -> query.getAsJsonObject()
                                .getAsJsonObject("actual")
                                .get("rows")
                                .getAsInt()))
                .hasSize(3)
                .satisfies(counts ->
                        assertThat(counts.stream().mapToInt(n -> n).sum()).isEqualTo(6000));
        assertThat(plan.get("actualBytes").getAsLong())
                .isBetween(1L, plan.get("wholeTableBytes").getAsLong());
    }

    /** The plan without its figures, which depend on sampling, and with one site's SQL standing for the others'. */
    private static String shape(String query) throws SQLException {
        StringBuilder shape = new StringBuilder();
        Set<String> seen = new HashSet<>();
        for (String row : Jdbc.rows(both.atoll(), "EXPLAIN " + query)) {
            String line = row.replaceAll(
                            ": about .*|, at [\\d.]+ times the cost|, whose first steps alone cost more", "")
                    .replaceAll("(?i)(\"?PUBLIC\"?\\.)?\"?atoll_\\w+\"?", "<fragment>")
                    .replace("\"", "");
            if (line.startsWith("Step")) {
                seen.clear();
            }
            int colon = line.indexOf(": ");
            if (line.startsWith("  at ") && !seen.add(line.substring(colon))) {
                shape.append(line, 0, colon).append(": the same\n");
            } else if (!line.equals("Total") && (!line.startsWith("    gets") || seen.add(line))) {
                shape.append(line).append('\n');
            }
        }
        return shape.toString();
    }
}
