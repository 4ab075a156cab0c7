package dev.atoll.sql;

import static dev.atoll.sql.Shop.H2;
import static dev.atoll.sql.Shop.MYSQL;
import static dev.atoll.sql.Shop.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Condition.Operator;
import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            /* c */ (select 1); QUERY
            WITH update AS (SELECT 1) SELECT 1; QUERY
            WITH a AS (SELECT 1) DELETE FROM t; WRITE
            truncate t; WRITE
            CREATE TABLE site (a INT); DDL
            CREATE SITE a URL 'x'; COMMAND
            COMMIT IN DOUBT 'x'; COMMAND
            COMMIT; TRANSACTION
            ROLLBACK TO SAVEPOINT a; TRANSACTION
            COMMIT PREPARED 'x'; OTHER
            SET search_path = a; SESSION
            {call f(?)}; OTHER
            ""; OTHER
            """)
    void classifies(String sql, Statements.Kind kind) {
        assertThat(Statements.classify(sql, POSTGRESQL).kind()).isEqualTo(kind);
    }

    @Test
    void aSummaryHasNamesAsStored() {
        Statements.Summary summary = Statements.classify("select ?, '?' from s.Crate, \"Slip\" -- farm ?", H2);
        assertThat(summary.names()).containsExactlyInAnyOrder("SELECT", "FROM", "S", "CRATE", "Slip");
        assertThat(summary.parameters()).isEqualTo(1);
    }

    @Test
    void splitsAScriptOutsideStringsAndRoutines() {
        String routine = "CREATE PROCEDURE p() BEGIN IF a THEN SELECT CASE WHEN b THEN 1 END; END IF; END";
        assertThat(Statements.split("BEGIN; SELECT ';' ;; " + routine + "; END;", MYSQL))
                .containsExactly("BEGIN", "SELECT ';'", routine, "END");
        assertThat(Statements.split("DO $a$ x; y $a$; SELECT 1 -- ;", POSTGRESQL))
                .containsExactly("DO $a$ x; y $a$", "SELECT 1 -- ;");
    }

    @Test
    void aPlainStatementsQuestionMarkIsAnOperator() {
        assertThat(Statements.withoutParameters("SELECT a ? '?', a ?| b, a ?? c", POSTGRESQL))
                .isEqualTo("SELECT a ?? '?', a ??| b, a ?? c");
    }

    @Test
    void readsNestedLayouts() throws SQLException {
        String layout = "BY COLUMNS ((pay) AT Home TABLE hr.\"Pay\" COPIES (eu) AS Secret,"
                + " OTHERWISE BY ROWS (WHERE (a IN (1, ')')) BY HASH (a, b) (AT eu), OTHERWISE WITH boss (id)))";
        LayoutSyntax eu = new LayoutSyntax.At("eu", null, List.of(), null);
        LayoutSyntax expected = new LayoutSyntax.ByColumns(List.of(
                new LayoutSyntax.ColumnPart(
                        List.of("PAY"), new LayoutSyntax.At("home", "hr.\"Pay\"", List.of("eu"), "secret")),
                new LayoutSyntax.ColumnPart(
                        List.of(),
                        new LayoutSyntax.ByRows(List.of(
                                new LayoutSyntax.RowPart(
                                        "a IN (1, ')')", new LayoutSyntax.ByHash(List.of("A", "B"), List.of(eu))),
                                new LayoutSyntax.RowPart(
                                        null, new LayoutSyntax.With(List.of("BOSS"), List.of("ID"))))))));
        assertThat(Commands.parse("distribute table s.t when created " + layout + ";", H2))
                .isEqualTo(new Command.Distribute(List.of("S", "T"), true, expected, layout));
    }

    @Test
    void readsTheOtherCommands() throws SQLException {
        Map<String, Command> commands = Map.of(
                "CREATE SITE IF NOT EXISTS Eu URL 'jdbc:x' NONVOTING",
                        new Command.CreateSite("eu", "jdbc:x", true, false),
                "ALTER SITE eu FAILOVER", new Command.Failover("eu"),
                "SHOW FRAGMENTS FOR T", new Command.ShowFragments(List.of("t")),
                "VERIFY TABLE t REPAIR", new Command.Verify(List.of("t"), true),
                "EXPLAIN ANALYZE FORMAT JSON SELECT  1", new Command.Explain(true, "JSON", "SELECT  1"),
                "ROLLBACK IN DOUBT 'x'", new Command.Settle("x", false),
                "BEGIN ISOLATION LEVEL SERIALIZABLE, READ ONLY",
                        new Command.Begin(Connection.TRANSACTION_SERIALIZABLE, true),
                "ROLLBACK WORK TO SAVEPOINT A", new Command.RollbackTo("a"),
                "COMMIT AND CHAIN", new Command.Commit(true));
        for (Map.Entry<String, Command> command : commands.entrySet()) {
            assertThat(Commands.parse(command.getKey(), POSTGRESQL)).isEqualTo(command.getValue());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            DISTRIBUTE TABLE t BY RANGE (a); Expected HASH, ROWS or COLUMNS at line 1, column 23, near RANGE
            DISTRIBUTE TABLE t BY HASH (a) (AT b AT c); Expected ) at line 1, column 38, near AT
            DISTRIBUTE TABLE t BY ROWS (OTHERWISE AT a, OTHERWISE AT b); OTHERWISE must be the last part at line 1, column 43, near ,
            DISTRIBUTE TABLE t AT; Expected a name at line 1, column 22, where the statement ends
            CREATE SITE a 'jdbc:h2:x?password=secret'; Expected URL at line 1, column 15, near a string
            """)
    void errorsSayWhereAndWhat(String sql, String message) {
        assertThatThrownBy(() -> Commands.parse(sql, POSTGRESQL)).hasMessage(message);
    }

    @Test
    void aFragmentsPredicateBecomesACondition() throws SQLException {
        assertThat(Conditions.parse(
                        "5 < id AND (kg % 4 NOT IN (1) OR extract(year from farm) IS NULL)", Shop.CRATE, POSTGRESQL))
                .isEqualTo(new Condition.And(List.of(
                        new Condition.Compare(Term.of("id"), Operator.GREATER, 5L),
                        new Condition.Or(List.of(
                                new Condition.Not(new Condition.In(new Term("kg", Transform.MOD, 4), List.of(1L))),
                                new Condition.IsNull(new Term("farm", Transform.YEAR, 0)))))));
        assertThatThrownBy(() -> Conditions.parse("id = abs(kg)", Shop.CRATE, POSTGRESQL))
                .hasMessageContaining("ABS(\"kg\") in the predicate of a fragment; compare a column");
    }
}
