package dev.atoll.catalog;

import java.util.OptionalInt;

/** The dialect's view of text. The driver implements this, since some keys come from the DBMS itself. */
public interface Collations {
    /** Bytes that are equal exactly when the column compares the two texts as equal. Part of the stored hash format. */
    byte[] key(ColumnType type, String text);

    /** Orders two texts as the column does; empty where only the DBMS can. */
    OptionalInt compare(ColumnType type, String left, String right);
}
