package dev.atoll.catalog;

import org.jspecify.annotations.Nullable;

/** The hash function of {@code BY HASH}. A stored format; see {@code docs/catalog.md}. */
final class KeyHash {
    /** The 64-bit FNV-1a hash of no bytes. */
    static final long EMPTY = 0xcbf29ce484222325L;

    private KeyHash() {}

    /** Continues a hash with the next value of a key, in the form of {@link Dimension#normalize}. */
    static long add(long hash, @Nullable Object value) {
        long result = hash;
        for (byte next : KeyBytes.of(value)) {
            result = (result ^ (next & 0xff)) * 0x100000001b3L;
        }
        return result;
    }

    /** Without the salt, a hash nested in a hash on the same key would put all its rows into one part. */
    static int bucket(long hash, int depth, int buckets) {
        return jump(mix(hash + depth * 0x9e3779b97f4a7c15L), buckets);
    }

    /** The finalizer of SplitMix64. */
    private static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    /** Lamping and Veach's jump consistent hash: one more bucket takes keys from the others and moves no other key. */
    private static int jump(long seed, int buckets) {
        long state = seed;
        int bucket = 0;
        while (true) {
            state = state * 2862933555777941757L + 1;
            double next = (bucket + 1) * (0x1p31 / (double) ((state >>> 33) + 1));
            if (next >= buckets) {
                return bucket;
            }
            bucket = (int) next;
        }
    }
}
