package dev.atoll.jdbc;

import dev.atoll.catalog.ColumnType;
import dev.atoll.error.Errors;
import dev.atoll.plan.Arguments;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What becomes of the values that an application passes to setters. */
final class SetterValues {
    /** Before the Gregorian calendar was everywhere, the drivers disagree on what a {@code java.sql} date means. */
    private static final long FIRST_UNDISPUTED_MILLI =
            Instant.parse("1900-01-02T00:00:00Z").toEpochMilli();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Bytes(byte @Nullable [] content) {}

    private record Characters(@Nullable String content) {}

    private SetterValues() {}

    /**
     * The value that a site is sure to see, in a class of {@link ColumnType.Kind}, or {@link Arguments#OPAQUE}.
     *
     * @param wallClock whether the driver sends {@code java.sql} dates as they read in this JVM's time zone
     */
    static @Nullable Object seen(@Nullable Object value, boolean wallClock) {
        if (value == null
                || value instanceof String
                || value instanceof Long
                || value instanceof BigDecimal
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Float
                || value instanceof UUID
                || value instanceof byte[]) {
            return value;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        if (value instanceof LocalDate date) {
            return isOrdinary(date.getYear(), 0) ? date : Arguments.OPAQUE;
        }
        return wallClock ? seenTime(value) : Arguments.OPAQUE;
    }

    @SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano"}) // JDBC's own classes, and their fractions.
    private static Object seenTime(Object value) {
        if (value instanceof java.util.Date date && date.getTime() < FIRST_UNDISPUTED_MILLI) {
            return Arguments.OPAQUE;
        }
        if (value instanceof Date date) {
            return date.toLocalDate();
        }
        Object local = value instanceof Timestamp time ? time.toLocalDateTime() : value;
        if (local instanceof LocalDateTime time && isOrdinary(time.getYear(), time.getNano())) {
            return time;
        }
        return local instanceof OffsetDateTime time && isOrdinary(time.getYear(), time.getNano())
                ? time
                : Arguments.OPAQUE;
    }

    /** Drivers round to microseconds, and turn extreme years into infinities. */
    private static boolean isOrdinary(int year, int nanos) {
        return year >= 1 && year <= 9999 && nanos % 1000 == 0;
    }

    /** Whether {@code setObject} with this target type converts nothing. */
    static boolean isUnchangedAs(@Nullable Object value, int type) {
        return value == null
                || switch (type) {
                    case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR -> value instanceof String;
                    case Types.INTEGER -> value instanceof Integer;
                    case Types.BIGINT -> value instanceof Long || value instanceof Integer;
                    case Types.SMALLINT -> value instanceof Short;
                    case Types.BOOLEAN -> value instanceof Boolean;
                    case Types.VARBINARY -> value instanceof byte[];
                    case Types.DATE -> value instanceof LocalDate || value instanceof Date;
                    case Types.TIMESTAMP -> value instanceof LocalDateTime || value instanceof Timestamp;
                    case Types.OTHER -> value instanceof UUID;
                    default -> false;
                };
    }

    /** A copy of a value that the application could change before it is sent. */
    @SuppressWarnings({"unchecked", "JavaUtilDate"})
    static <T> @Nullable T copy(@Nullable T value) {
        if (value instanceof byte[] bytes) {
            return (T) bytes.clone();
        }
        if (value instanceof Object[] array) {
            return (T) array.clone();
        }
        if (value instanceof java.util.Date date) {
            return (T) date.clone();
        }
        return value instanceof Calendar calendar ? (T) calendar.clone() : value;
    }

    /** An object of any class, in a form that {@link #replay} can give back many times. */
    static @Nullable Object keep(@Nullable Object value) throws SQLException {
        if (value instanceof InputStream stream) {
            return new Bytes(read(stream, -1));
        }
        return value instanceof Reader reader ? new Characters(read(reader, -1)) : copy(value);
    }

    static @Nullable Object replay(@Nullable Object kept) {
        if (kept instanceof Bytes bytes) {
            return open(bytes.content());
        }
        return kept instanceof Characters characters ? open(characters.content()) : kept;
    }

    /** Reads up to a length, or to the end if that is negative. */
    static byte @Nullable [] read(@Nullable InputStream stream, long length) throws SQLException {
        try {
            return stream == null ? null : stream.readNBytes(limit(length));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Reads up to a length, or to the end if that is negative. */
    static @Nullable String read(@Nullable Reader reader, long length) throws SQLException {
        if (reader == null) {
            return null;
        }
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[4096];
        try {
            for (int left = limit(length); left > 0; ) {
                int count = reader.read(buffer, 0, Math.min(left, buffer.length));
                if (count < 0) {
                    break;
                }
                text.append(buffer, 0, count);
                left -= count;
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return text.toString();
    }

    static @Nullable InputStream open(byte @Nullable [] content) {
        return content == null ? null : new ByteArrayInputStream(content);
    }

    static @Nullable Reader open(@Nullable String content) {
        return content == null ? null : new StringReader(content);
    }

    private static int limit(long length) {
        return length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE);
    }

    private static SQLException unreadable(IOException cause) {
        return Errors.of("58030", "Cannot read the parameter's stream: " + cause.getMessage(), cause);
    }
}
