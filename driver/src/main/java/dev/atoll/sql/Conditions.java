package dev.atoll.sql;

import dev.atoll.catalog.ColumnType;
import dev.atoll.catalog.Condition;
import dev.atoll.catalog.Condition.Operator;
import dev.atoll.catalog.Condition.Term;
import dev.atoll.catalog.Condition.Transform;
import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.Errors;
import dev.atoll.plan.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the predicate of a {@code BY ROWS} part into a {@link Condition}. */
public final class Conditions {
    private static final Map<String, Operator> OPERATORS = Map.of(
            "=", Operator.EQUAL,
            "<>", Operator.NOT_EQUAL,
            "<", Operator.LESS,
            "<=", Operator.LESS_OR_EQUAL,
            ">", Operator.GREATER,
            ">=", Operator.GREATER_OR_EQUAL);

    private final Table table;
    private final Dialect dialect;

    private Conditions(Table table, Dialect dialect) {
        this.table = table;
        this.dialect = dialect;
    }

    /** Values stay as the user wrote them. Throws, with the reason, if Atoll cannot evaluate the predicate itself. */
    public static Condition parse(String text, Table table, Dialect dialect) throws SQLException {
        Expr predicate = Parser.expression(text, dialect, new From.Scan("", table));
        return new Conditions(table, dialect).condition(predicate);
    }

    private Condition condition(Expr wrapped) throws SQLException {
        Expr expr = Trees.unwrap(wrapped);
        if (expr instanceof Expr.ColumnRef column
                && table.column(column.name()).type().kind() == ColumnType.Kind.BOOLEAN) {
            return new Condition.Compare(Term.of(column.name()), Operator.EQUAL, true);
        }
        if (!(expr instanceof Expr.Node node)) {
            throw refusal(expr);
        }
        List<Expr> operands = node.operands();
        Condition condition = switch (node.kind()) {
            case AND -> new Condition.And(conditions(operands));
            case OR -> new Condition.Or(conditions(operands));
            case NOT -> new Condition.Not(condition(operands.get(0)));
            case COMPARISON -> comparison(node.name(), operands.get(0), operands.get(1));
            case BETWEEN ->
                new Condition.And(List.of(
                        comparison(">=", operands.get(0), operands.get(1)),
                        comparison("<=", operands.get(0), operands.get(2))));
            case IN_LIST -> new Condition.In(term(operands.get(0)), values(operands.subList(1, operands.size())));
            case IS_NULL -> new Condition.IsNull(term(operands.get(0)));
            default -> throw refusal(expr);
        };
        return node.name().equals("NOT") ? new Condition.Not(condition) : condition;
    }

    private List<Condition> conditions(List<Expr> operands) throws SQLException {
        List<Condition> conditions = new ArrayList<>();
        for (Expr operand : operands) {
            conditions.add(condition(operand));
        }
        return List.copyOf(conditions);
    }

    private Condition comparison(String operator, Expr left, Expr right) throws SQLException {
        if (Trees.unwrap(left) instanceof Expr.Literal && !(Trees.unwrap(right) instanceof Expr.Literal)) {
            String mirrored = operator.equals("<>")
                    ? operator
                    : operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
            return comparison(mirrored, right, left);
        }
        return new Condition.Compare(term(left), Objects.requireNonNull(OPERATORS.get(operator)), value(right));
    }

    private Term term(Expr wrapped) throws SQLException {
        Expr expr = Trees.unwrap(wrapped);
        if (expr instanceof Expr.ColumnRef column) {
            return Term.of(column.name());
        }
        List<Expr> operands = Trees.children(expr);
        if (expr instanceof Expr.Node node
                && !operands.isEmpty()
                && Trees.unwrap(operands.get(0)) instanceof Expr.ColumnRef column) {
            String name = node.name();
            if (operands.size() == 1 && (name.equals("YEAR") || name.equals("MONTH"))) {
                return new Term(column.name(), Transform.valueOf(name), 0);
            }
            if (operands.size() == 2
                    && (name.equals("%") || name.equals("MOD"))
                    && value(operands.get(1)) instanceof Long divisor
                    && divisor > 0) {
                return new Term(column.name(), Transform.MOD, divisor);
            }
        }
        throw refusal(expr);
    }

    private List<@Nullable Object> values(List<Expr> literals) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Expr literal : literals) {
            values.add(value(literal));
        }
        return Collections.unmodifiableList(values);
    }

    private @Nullable Object value(Expr expr) throws SQLException {
        if (Trees.unwrap(expr) instanceof Expr.Literal literal) {
            return literal.value();
        }
        throw refusal(expr);
    }

    private SQLException refusal(Expr part) {
        return Errors.unsupported(
                new SqlPrinter(dialect, source -> Sql.of(source.alias()))
                                .print(part)
                                .text() + " in the predicate of a fragment",
                "compare a column, MOD(column, n), YEAR(column) or MONTH(column) with literals, using =, <>, <, <=, >, >=,"
                        + " BETWEEN, IN or IS NULL, and combine those with AND, OR and NOT");
    }
}
