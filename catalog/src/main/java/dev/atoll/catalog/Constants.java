package dev.atoll.catalog;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the constants that users compare a column with, where the dialect's comparison is beyond doubt. */
public final class Constants {
    /** Decimals of this many digits stay distinct and in order as doubles. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int FLOAT_DIGITS = 6;
    private static final int MAX_EXPONENT = 1_000;
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,40}(\\.\\d{1,40})?");
    private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?");
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](" + TIME + ")([+-]\\d\\d(?::\\d\\d)?)?)?");
    private static final Pattern UNIQUE_ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Constants() {}

    /**
     * A value that compares with the column's values as the constant does; null when in doubt. It has the class of the
     * column's kind, except that any exact number or boolean is a {@link Long} or {@link BigDecimal}, and any
     * floating-point number a {@link Double}.
     */
    public static @Nullable Object convert(Dbms dialect, ColumnType type, Object constant) {
        try {
            return switch (type.kind()) {
                case BOOLEAN ->
                    constant instanceof Boolean truth
                            ? Long.valueOf(truth ? 1 : 0)
                            : dialect == Dbms.MYSQL ? exact(constant) : null;
                case INTEGER, DECIMAL -> number(dialect, type, constant);
                case REAL, DOUBLE -> floating(type, constant);
                // Whether a constant's trailing spaces count beside CHAR depends on the constant's own type.
                case CHAR -> constant instanceof String text && !text.endsWith(" ") ? text : null;
                case TEXT -> constant instanceof String ? constant : null;
                case BINARY -> binary(type, constant);
                case DATE -> date(constant);
                case TIME -> time(type, constant);
                case TIMESTAMP -> timestamp(type, constant);
                case INSTANT -> instant(dialect, type, constant);
                case UUID -> uniqueId(constant);
                case JSON, OTHER -> null;
            };
        } catch (DateTimeException notADate) {
            return null;
        }
    }

    private static @Nullable Object number(Dbms dialect, ColumnType type, Object constant) {
        if (dialect == Dbms.MYSQL && type.sql().regionMatches(true, 0, "year", 0, 4)) {
            // Beside a YEAR column, 24 means 2024.
            return exact(constant) instanceof Long year && year >= 100 ? year : null;
        }
        Object exact = exact(constant);
        if (exact != null) {
            return exact;
        }
        boolean whole = type.kind() == ColumnType.Kind.INTEGER || type.scale() == 0;
        if (constant instanceof Double || constant instanceof Float) {
            // The column is rounded to the constant's type, which past these bounds makes neighbours equal.
            double value = ((Number) constant).doubleValue();
            double bound = constant instanceof Float ? 0x1p24 : 0x1p53;
            return whole && Math.abs(value) < bound ? BigDecimal.valueOf(value) : null;
        }
        if (constant instanceof String text && NUMBER.matcher(text).matches()) {
            // H2 and PostgreSQL convert the text to the column's type. MySQL converts both to doubles.
            BigDecimal value = new BigDecimal(text);
            boolean fits = whole ? value.scale() == 0 : type.scale() < 0 || value.scale() <= type.scale();
            boolean narrow = value.precision() <= DOUBLE_DIGITS
                    && (whole || (type.precision() > 0 && type.precision() <= DOUBLE_DIGITS));
            return fits && (narrow || dialect == Dbms.POSTGRESQL) ? value : null;
        }
        return dialect == Dbms.MYSQL && constant instanceof Boolean truth ? Long.valueOf(truth ? 1 : 0) : null;
    }

    private static @Nullable Object exact(Object constant) {
        if (constant instanceof Long) {
            return constant;
        } else if (constant instanceof Integer || constant instanceof Short || constant instanceof Byte) {
            return ((Number) constant).longValue();
        } else if (constant instanceof BigInteger whole) {
            return new BigDecimal(whole);
        }
        return constant instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) <= MAX_EXPONENT
                ? decimal
                : null;
    }

    /** H2 may compare in decimal where the others compare in binary, so only what means the same in both is taken. */
    private static @Nullable Object floating(ColumnType type, Object constant) {
        if (type.sql().contains(",")) {
            return null; // MySQL compares DOUBLE(M,D) with a tolerance.
        }
        boolean wide = type.kind() == ColumnType.Kind.DOUBLE;
        if (constant instanceof Double number && wide) {
            return Double.isFinite(number) ? number : null;
        }
        boolean binary = constant instanceof Double || constant instanceof Float;
        if (binary ? !Double.isFinite(((Number) constant).doubleValue()) : exact(constant) == null) {
            return null;
        }
        BigDecimal decimal = new BigDecimal(constant.toString()).stripTrailingZeros();
        double value = decimal.doubleValue();
        if (decimal.precision() > DOUBLE_DIGITS || Math.abs(decimal.scale()) > DOUBLE_DIGITS) {
            return null;
        }
        boolean exactFloat =
                decimal.precision() <= FLOAT_DIGITS && new BigDecimal((double) (float) value).compareTo(decimal) == 0;
        return exactFloat || (wide && !binary) ? value : null;
    }

    private static @Nullable Object binary(ColumnType type, Object constant) {
        boolean padded = type.sql().regionMatches(true, 0, "binary(", 0, 7);
        return constant instanceof byte[] bytes && (!padded || bytes.length == type.precision()) ? bytes : null;
    }

    /** A time of day is cut off by some drivers and compared by others. */
    private static @Nullable Object date(Object constant) {
        LocalDateTime moment = moment(constant);
        return moment != null && moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : null;
    }

    private static @Nullable Object time(ColumnType type, Object constant) {
        Object value =
                constant instanceof String text && TIME.matcher(text).matches() ? LocalTime.parse(text) : constant;
        return value instanceof LocalTime time && holds(type, time) ? time : null;
    }

    private static @Nullable Object timestamp(ColumnType type, Object constant) {
        LocalDateTime moment = moment(constant);
        return moment != null && holds(type, moment.toLocalTime()) ? moment : null;
    }

    /** Without an offset, the meaning depends on the session's time zone. */
    private static @Nullable Object instant(Dbms dialect, ColumnType type, Object constant) {
        Object value = constant;
        if (constant instanceof String text) {
            Matcher parts = MOMENT.matcher(text);
            String offset = parts.matches() ? parts.group(4) : null;
            if (offset != null && (dialect != Dbms.MYSQL || offset.contains(":"))) {
                value = LocalDate.parse(parts.group(1))
                        .atTime(LocalTime.parse(parts.group(2)))
                        .atOffset(ZoneOffset.of(offset));
            }
        }
        return value instanceof OffsetDateTime moment && ordinary(moment.getYear()) && holds(type, moment.toLocalTime())
                ? moment
                : null;
    }

    private static @Nullable Object uniqueId(Object constant) {
        if (constant instanceof String text && UNIQUE_ID.matcher(text).matches()) {
            return UUID.fromString(text);
        }
        return constant instanceof UUID ? constant : null;
    }

    private static @Nullable LocalDateTime moment(Object constant) {
        LocalDateTime moment = null;
        if (constant instanceof LocalDateTime given) {
            moment = given;
        } else if (constant instanceof LocalDate date) {
            moment = date.atStartOfDay();
        } else if (constant instanceof String text) {
            Matcher parts = MOMENT.matcher(text);
            if (parts.matches() && parts.group(4) == null) {
                String time = parts.group(2);
                moment = LocalDate.parse(parts.group(1))
                        .atTime(time == null ? LocalTime.MIDNIGHT : LocalTime.parse(time));
            }
        }
        return moment != null && ordinary(moment.getYear()) ? moment : null;
    }

    /** Drivers turn far-off dates into infinities, and the DBMSs number the years before 1 differently. */
    static boolean ordinary(long year) {
        return year >= 1 && year <= 9999;
    }

    /** A driver or a DBMS may round digits that the column does not have. */
    private static boolean holds(ColumnType type, LocalTime time) {
        int digits = type.scale() < 0 ? 6 : Math.min(type.scale(), 9);
        return time.toNanoOfDay() % (int) Math.pow(10, 9 - digits) == 0;
    }
}
