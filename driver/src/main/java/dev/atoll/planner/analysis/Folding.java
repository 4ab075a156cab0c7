package dev.atoll.planner.analysis;

import dev.atoll.plan.Arguments;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Trees;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of a constant, for pruning and estimating. Besides literals and parameters it knows the arithmetic that
 * people write in filters, where all three DBMSs agree on it: sums of exact numbers, and a date plus an interval.
 */
public final class Folding {
    private static final Pattern INTERVAL =
            Pattern.compile("INTERVAL\\s*'?\\s*(-?\\d{1,4})\\s*'?\\s*(DAY|WEEK|MONTH|YEAR)(?:S?')?");

    /** Every month has this day, so no DBMS need decide what January 31 plus a month is. */
    private static final int LAST_COMMON_DAY = 28;

    private Folding() {}

    /** {@link Arguments#OPAQUE} if only a site can tell. */
    public static @Nullable Object value(Expr expr, Arguments arguments) {
        return Trees.unwrap(expr) instanceof Expr.Parameter parameter
                ? arguments.value(parameter.index())
                : fixed(expr);
    }

    private static @Nullable Object fixed(Expr expr) {
        Expr bare = Trees.unwrap(expr);
        if (bare instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (!(bare instanceof Expr.Node node) || node.kind() != Expr.Kind.ARITHMETIC || !"+-".contains(node.name())) {
            return Arguments.OPAQUE;
        }
        int sign = node.name().equals("+") ? 1 : -1;
        Object left = fixed(node.operands().get(0));
        Expr right = Trees.unwrap(node.operands().get(1));
        if (left instanceof LocalDate date
                && right instanceof Expr.Node interval
                && interval.name().equals("INTERVAL")) {
            return shifted(date, interval, sign);
        }
        Object other = fixed(right);
        // Larger integers could overflow, which is an error for the site to report.
        if (left instanceof Long one && other instanceof Long two && isSmall(one) && isSmall(two)) {
            return one + sign * two;
        }
        if (isExact(left) && isExact(other) && (left instanceof BigDecimal || other instanceof BigDecimal)) {
            BigDecimal term = new BigDecimal(String.valueOf(other));
            return new BigDecimal(String.valueOf(left)).add(sign > 0 ? term : term.negate());
        }
        return Arguments.OPAQUE;
    }

    private static boolean isSmall(long value) {
        return value > Integer.MIN_VALUE / 2 && value < Integer.MAX_VALUE / 2;
    }

    private static boolean isExact(@Nullable Object value) {
        return value instanceof Long
                || (value instanceof BigDecimal number && number.precision() < 20 && Math.abs(number.scale()) < 20);
    }

    private static Object shifted(LocalDate date, Expr.Node interval, int sign) {
        StringBuilder text = new StringBuilder(interval.text().get(0));
        for (int i = 0; i < interval.operands().size(); i++) {
            text.append(interval.operands().get(i) instanceof Expr.Literal literal ? literal.text() : "?")
                    .append(interval.text().get(i + 1));
        }
        Matcher parts =
                INTERVAL.matcher(text.toString().toUpperCase(Locale.ROOT).strip());
        if (!parts.matches()) {
            return Arguments.OPAQUE;
        }
        ChronoUnit unit = ChronoUnit.valueOf(parts.group(2) + "S");
        LocalDate shifted = date.plus(sign * Long.parseLong(parts.group(1)), unit);
        boolean byDays = unit == ChronoUnit.DAYS || unit == ChronoUnit.WEEKS;
        return (byDays || date.getDayOfMonth() <= LAST_COMMON_DAY)
                        && shifted.getYear() >= 1000
                        && shifted.getYear() <= 9999
                ? shifted
                : Arguments.OPAQUE;
    }
}
