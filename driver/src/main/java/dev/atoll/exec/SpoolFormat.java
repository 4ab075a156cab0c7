package dev.atoll.exec;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch of rows in a spool's file. Java's serialization is many times slower, so the commonest classes avoid it. */
final class SpoolFormat {
    private static final int OBJECT = 0;
    private static final int LONG = 1;
    private static final int DECIMAL = 2;
    private static final int DATE = 3;

    private SpoolFormat() {}

    static void write(List<@Nullable Object[]> batch, ObjectOutputStream out) throws IOException {
        out.writeInt(batch.size());
        for (@Nullable Object[] row : batch) {
            out.writeShort(row.length);
            for (Object value : row) {
                if (value instanceof Long number) {
                    out.write(LONG);
                    out.writeLong(number);
                } else if (value instanceof BigDecimal decimal && decimal.precision() <= 18) {
                    out.write(DECIMAL);
                    out.writeLong(decimal.unscaledValue().longValue());
                    out.writeInt(decimal.scale());
                } else if (value instanceof LocalDate date) {
                    out.write(DATE);
                    out.writeLong(date.toEpochDay());
                } else {
                    out.write(OBJECT);
                    out.writeObject(value);
                }
            }
        }
    }

    static List<@Nullable Object[]> read(ObjectInputStream in) throws IOException, ClassNotFoundException {
        int size = in.readInt();
        List<@Nullable Object[]> batch = new ArrayList<>(size);
        while (batch.size() < size) {
            @Nullable Object[] row = new Object[in.readUnsignedShort()];
            for (int i = 0; i < row.length; i++) {
                row[i] = switch (in.read()) {
                    case LONG -> Long.valueOf(in.readLong());
                    case DECIMAL -> BigDecimal.valueOf(in.readLong(), in.readInt());
                    case DATE -> LocalDate.ofEpochDay(in.readLong());
                    default -> in.readObject();
                };
            }
            batch.add(row);
        }
        return batch;
    }
}
