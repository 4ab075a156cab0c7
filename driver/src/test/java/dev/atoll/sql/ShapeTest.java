package dev.atoll.sql;

import static dev.atoll.sql.Shop.MYSQL;
import static dev.atoll.sql.Shop.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atoll.dialect.Dialect;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT 1, a = 2 FROM t WHERE a = 3 AND b IN ('x', -4) ORDER BY 1 LIMIT 5; SELECT 1, a = 2 FROM t WHERE a = ? AND b IN (?, ?) ORDER BY 1 LIMIT 5
            SELECT (SELECT 1 FROM t WHERE a = 1) FROM t WHERE a BETWEEN 1 AND 2; SELECT (SELECT 1 FROM t WHERE a = 1) FROM t WHERE a BETWEEN ? AND ?
            SELECT a FROM t WHERE a IN (SELECT 1 FROM u WHERE b = 2) AND c = 3 GROUP BY a = 4; SELECT a FROM t WHERE a IN (SELECT 1 FROM u WHERE b = ?) AND c = ? GROUP BY a = 4
            INSERT INTO t VALUES (1, 'a', f(2), 3 + 4), (DATE '2024-01-01', NULL); INSERT INTO t VALUES (?, ?, f(2), 3 + 4), (?, NULL)
            UPDATE t SET a = 1, b = 'now', c = '5'::int WHERE d = 6; UPDATE t SET a = ?, b = 'now', c = '5'::int WHERE d = ?
            CREATE TABLE t (a INT CHECK (a = 1)); CREATE TABLE t (a INT CHECK (a = 1))
            """)
    void liftsOnlyWhereNothingDependsOnTheLiteral(String sql, String shape) {
        assertThat(Shape.of(sql, POSTGRESQL).text()).isEqualTo(shape);
    }

    @Test
    void valuesAreWhatTheDialectReads() {
        String sql =
                "DELETE FROM t WHERE a IN ('a\\tb', 'it''s', ?, 1e2, -9223372036854775808, 9223372036854775808, 1.50)";
        assertThat(values(sql, MYSQL))
                .containsExactly(
                        "a\tb",
                        "it's",
                        100.0,
                        Long.MIN_VALUE,
                        new BigDecimal("9223372036854775808"),
                        new BigDecimal("1.50"));
        assertThat(values(sql, POSTGRESQL)).startsWith("a\\tb", "it's", new BigDecimal("1e2"));
    }

    @Test
    void theTemplatePutsTheLiteralsBack() throws SQLException {
        Shape shape = Shape.of("select * from crate where farm = \"a?\" /* ? */ and id in (?, - 7)", MYSQL);
        assertThat(shape.parameters()).isEqualTo(1);
        assertThat(Shop.parse(shape.text(), MYSQL)
                        .template()
                        .fill(scan -> "part_1")
                        .text(shape))
                .isEqualTo("select * from part_1 AS `crate` where farm = \"a?\" /* ? */ and id in (?, - 7)");
    }

    private static List<Object> values(String sql, Dialect dialect) {
        return Shape.of(sql, dialect).slots().stream()
                .filter(Shape.Lifted.class::isInstance)
                .map(slot -> ((Shape.Lifted) slot).value())
                .toList();
    }
}
