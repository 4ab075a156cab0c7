package dev.atoll.tests;

/** How much the seeded tests do: a quick sample by default, everything under {@code -Datoll.test.long=true}. */
public final class Effort {
    public static final boolean LONG = Boolean.getBoolean("atoll.test.long");
    public static final long SEED = Long.getLong("atoll.test.seed", 1);

    private Effort() {}

    /** The property {@code atoll.test.NAME}, or else one of the two defaults. */
    public static int of(String name, int quick, int whenLong) {
        return Integer.getInteger("atoll.test." + name, LONG ? whenLong : quick);
    }
}
