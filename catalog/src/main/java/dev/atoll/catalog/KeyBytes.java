package dev.atoll.catalog;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The canonical bytes of a key: equal exactly when the keys are equal. A stored format; see {@code docs/catalog.md}. */
final class KeyBytes {
    private static final byte NULL = 0;
    private static final byte WHOLE = 1;
    private static final byte DECIMAL = 2;
    private static final byte FLOAT = 3;
    private static final byte TEXT = 4;
    private static final byte BINARY = 5;
    private static final byte DATE = 6;
    private static final byte TIME = 7;
    private static final byte TIMESTAMP = 8;
    private static final byte INSTANT = 9;
    private static final byte UNIQUE_ID = 10;
    private static final byte VERBATIM = 11;

    private KeyBytes() {}

    /** Takes a value in the form of {@link Dimension#normalize}. */
    static byte[] of(@Nullable Object value) {
        if (value == null) {
            return new byte[] {NULL};
        } else if (value instanceof Long whole) {
            return word(WHOLE, whole);
        } else if (value instanceof Dimension.Text text) {
            return sized(TEXT, text.key());
        } else if (value instanceof BigDecimal decimal) {
            byte[] digits = decimal.unscaledValue().toByteArray();
            return start(DECIMAL, 8 + digits.length)
                    .putInt(decimal.scale())
                    .putInt(digits.length)
                    .put(digits)
                    .array();
        } else if (value instanceof Double number) {
            return word(FLOAT, Double.doubleToLongBits(number));
        } else if (value instanceof byte[] bytes) {
            return sized(BINARY, bytes);
        } else if (value instanceof LocalDate date) {
            return word(DATE, date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return word(TIME, time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            return words(
                    TIMESTAMP,
                    time.toLocalDate().toEpochDay(),
                    time.toLocalTime().toNanoOfDay());
        } else if (value instanceof Instant instant) {
            return words(INSTANT, instant.getEpochSecond(), instant.getNano());
        } else if (value instanceof UUID id) {
            return words(UNIQUE_ID, id.getMostSignificantBits(), id.getLeastSignificantBits());
        }
        return sized(VERBATIM, value.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] word(byte tag, long word) {
        byte[] bytes = new byte[9];
        bytes[0] = tag;
        for (int i = 1; i < bytes.length; i++) {
            bytes[i] = (byte) (word >>> (64 - 8 * i));
        }
        return bytes;
    }

    private static byte[] words(byte tag, long first, long second) {
        return start(tag, 16).putLong(first).putLong(second).array();
    }

    private static byte[] sized(byte tag, byte[] bytes) {
        return start(tag, 4 + bytes.length).putInt(bytes.length).put(bytes).array();
    }

    private static ByteBuffer start(byte tag, int length) {
        return ByteBuffer.allocate(1 + length).put(tag);
    }
}
