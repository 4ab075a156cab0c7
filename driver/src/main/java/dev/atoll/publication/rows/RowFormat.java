package dev.atoll.publication.rows;

import dev.atoll.error.PublicationErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of rows and changes: each value is a tag and its bytes. It is read from other people's databases, so it
 * has no use for Java's serialization.
 */
public final class RowFormat {
    private static final byte NULL = 0;
    private static final byte LONG = 1;
    private static final byte TEXT = 2;
    private static final byte DECIMAL = 3;
    private static final byte BYTES = 4;
    private static final byte BOOLEAN = 5;
    private static final byte FLOAT = 6;
    private static final byte DOUBLE = 7;
    private static final byte DATE = 8;
    private static final byte TIME = 9;
    private static final byte TIMESTAMP = 10;
    private static final byte INSTANT = 11;
    private static final byte IDENTIFIER = 12;

    /** Enough for a tag and any value of fixed size. */
    private static final int FIXED_BYTES = 32;

    private static final RowChange.Kind[] KINDS = RowChange.Kind.values();

    private ByteBuffer out = ByteBuffer.allocate(256);
    private int changes;

    public static byte[] encode(@Nullable Object[] row) throws SQLException {
        RowFormat format = new RowFormat();
        format.write(row);
        return format.take();
    }

    public static @Nullable Object[] row(byte[] bytes) {
        return readRow(ByteBuffer.wrap(bytes));
    }

    /** Reads what {@link #take} gave. */
    public static List<RowChange> changes(byte[] bytes) {
        List<RowChange> changes = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
            int table = in.getInt();
            RowChange.Kind kind = KINDS[in.get()];
            long time = in.getLong();
            changes.add(new RowChange(table, kind, readRow(in), time));
        }
        return changes;
    }

    public void add(RowChange change) throws SQLException {
        room(FIXED_BYTES);
        byte kind = (byte) Arrays.asList(KINDS).indexOf(change.kind());
        out.putInt(change.table()).put(kind).putLong(change.time());
        write(change.values());
        changes++;
    }

    /** How many changes have been added since the last {@link #take}. */
    public int count() {
        return changes;
    }

    /** Whether they make a part of a size that is cheap both to hold and to send. */
    public boolean isFull() {
        return out.position() >= 1 << 18;
    }

    public byte[] take() {
        byte[] bytes = Arrays.copyOf(out.array(), out.position());
        out.clear();
        changes = 0;
        return bytes;
    }

    private void write(@Nullable Object[] row) throws SQLException {
        room(FIXED_BYTES);
        out.putShort((short) row.length);
        for (Object value : row) {
            room(FIXED_BYTES);
            writeValue(value);
        }
    }

    private void writeValue(@Nullable Object value) throws SQLException {
        if (value == null) {
            out.put(NULL);
        } else if (value instanceof Long number) {
            out.put(LONG).putLong(number);
        } else if (value instanceof String text) {
            out.put(TEXT);
            writeBytes(text.getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof BigDecimal number) {
            out.put(DECIMAL).putInt(number.scale());
            writeBytes(number.unscaledValue().toByteArray());
        } else if (value instanceof byte[] bytes) {
            out.put(BYTES);
            writeBytes(bytes);
        } else if (value instanceof Boolean truth) {
            out.put(BOOLEAN).put((byte) (truth ? 1 : 0));
        } else if (value instanceof Float number) {
            out.put(FLOAT).putFloat(number);
        } else if (value instanceof Double number) {
            out.put(DOUBLE).putDouble(number);
        } else if (value instanceof LocalDate date) {
            out.put(DATE).putLong(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            out.put(TIME).putLong(time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            out.put(TIMESTAMP);
            writeTimestamp(time);
        } else if (value instanceof OffsetDateTime instant) {
            out.put(INSTANT).putInt(instant.getOffset().getTotalSeconds());
            writeTimestamp(instant.toLocalDateTime());
        } else if (value instanceof UUID id) {
            out.put(IDENTIFIER).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        } else {
            throw PublicationErrors.unreadable("H2's arrays, rows and Java objects");
        }
    }

    private void writeTimestamp(LocalDateTime time) {
        out.putLong(time.toLocalDate().toEpochDay()).putLong(time.toLocalTime().toNanoOfDay());
    }

    private void writeBytes(byte[] bytes) {
        room(Integer.BYTES + bytes.length);
        out.putInt(bytes.length).put(bytes);
    }

    private void room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + bytes))
                    .put(out.flip());
        }
    }

    private static @Nullable Object[] readRow(ByteBuffer in) {
        @Nullable Object[] row = new Object[Short.toUnsignedInt(in.getShort())];
        for (int i = 0; i < row.length; i++) {
            row[i] = readValue(in);
        }
        return row;
    }

    private static @Nullable Object readValue(ByteBuffer in) {
        byte tag = in.get();
        return switch (tag) {
            case NULL -> null;
            case LONG -> Long.valueOf(in.getLong());
            case TEXT -> new String(readBytes(in), StandardCharsets.UTF_8);
            case DECIMAL -> {
                int scale = in.getInt();
                yield new BigDecimal(new BigInteger(readBytes(in)), scale);
            }
            case BYTES -> readBytes(in);
            case BOOLEAN -> Boolean.valueOf(in.get() != 0);
            case FLOAT -> Float.valueOf(in.getFloat());
            case DOUBLE -> Double.valueOf(in.getDouble());
            case DATE -> LocalDate.ofEpochDay(in.getLong());
            case TIME -> LocalTime.ofNanoOfDay(in.getLong());
            case TIMESTAMP -> readTimestamp(in);
            case INSTANT -> {
                ZoneOffset offset = ZoneOffset.ofTotalSeconds(in.getInt());
                yield readTimestamp(in).atOffset(offset);
            }
            case IDENTIFIER -> new UUID(in.getLong(), in.getLong());
            default -> throw new IllegalArgumentException("A stored row has the unknown tag " + tag);
        };
    }

    private static LocalDateTime readTimestamp(ByteBuffer in) {
        return LocalDate.ofEpochDay(in.getLong()).atTime(LocalTime.ofNanoOfDay(in.getLong()));
    }

    private static byte[] readBytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }
}
