package dev.atoll.dialect;

/** Arithmetic on the values of a rising generator. */
public final class Steps {
    private Steps() {}

    /** The first of {@code next}, {@code next + step} and so on that is not below the floor. */
    public static long atLeast(long next, long step, long floor) {
        return floor <= next ? next : floor + Math.floorMod(next - floor, step);
    }
}
