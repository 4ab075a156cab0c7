package dev.atoll.planner.analysis;

import dev.atoll.dialect.Dialect;
import dev.atoll.sql.Contents;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Query;
import dev.atoll.sql.Trees;
import java.util.Set;
import java.util.stream.Stream;

/** Sorts volatile functions by where they may be evaluated. */
public final class Volatility {
    /** Without a seed, these are as good at one site as at another. */
    private static final Set<String> CHANCE =
            Set.of("RAND", "RANDOM", "UUID", "RANDOM_UUID", "GEN_RANDOM_UUID", "SLEEP", "PG_SLEEP");

    /** These have one value throughout a statement, which several sites would not agree on. */
    private static final Set<String> CLOCK = Set.of(
            "NOW",
            "CURRENT_TIMESTAMP",
            "CURRENT_DATE",
            "CURRENT_TIME",
            "LOCALTIMESTAMP",
            "LOCALTIME",
            "CURDATE",
            "CURTIME",
            "UTC_TIMESTAMP",
            "UTC_DATE",
            "UTC_TIME",
            "UNIX_TIMESTAMP",
            "STATEMENT_TIMESTAMP",
            "TRANSACTION_TIMESTAMP");

    private static final Set<String> COUNTERS = Set.of("ROWNUM", "NEXTVAL", "SET");

    private Volatility() {}

    public static boolean isClock(Expr expr) {
        return expr instanceof Expr.Node node
                && node.kind() == Expr.Kind.CALL
                && CLOCK.contains(node.name())
                && (node.operands().isEmpty() || (!node.name().equals("UNIX_TIMESTAMP") && Blocks.isConstant(node)));
    }

    /** Whether a row's values depend on the rows before it, by {@code ROWNUM}, a sequence or an assigned variable. */
    public static boolean numbersRows(Query.Select block) {
        return Stream.concat(Blocks.outputs(block).stream(), block.where().stream())
                .flatMap(expr -> Trees.parts(expr).stream())
                .anyMatch(part -> part instanceof Expr.Node node
                        && (COUNTERS.contains(node.name()) || node.text().contains(" := ")));
    }

    /**
     * Whether it calls what only {@code home} can answer: the user's own routines, sequences, the session's state.
     *
     * @param oneSite whether a single site will evaluate the whole statement, and so can supply the time
     */
    public static boolean needsHome(Contents contents, Dialect dialect, boolean oneSite) {
        for (Expr expr : contents.exprs()) {
            if (expr instanceof Expr.Node node
                    && node.kind() == Expr.Kind.CALL
                    && !dialect.lexicon()
                            .isDeterministic(node.name(), node.operands().size())
                    && !(CHANCE.contains(node.name())
                            && (node.operands().isEmpty() || node.name().endsWith("SLEEP")))
                    && !(oneSite && isClock(node))) {
                return true;
            }
        }
        return false;
    }
}
