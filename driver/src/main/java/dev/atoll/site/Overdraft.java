package dev.atoll.site;

import org.jspecify.annotations.Nullable;

/**
 * The right to exceed the pools' size, which one logical connection of an instance has at a time. Connections that
 * each hold one pool's last connection and wait for another's would wait for ever; with this, one of them finishes.
 */
final class Overdraft {
    /** Enough for one statement at every site, and for a few result sets open at once. */
    static final int LIMIT = 16;

    private @Nullable Object holder;
    private int drawn;

    synchronized boolean draw(Object who) {
        if (drawn > 0 && (!who.equals(holder) || drawn == LIMIT)) {
            return false;
        }
        holder = who;
        drawn++;
        return true;
    }

    synchronized void repay() {
        if (--drawn == 0) {
            holder = null;
        }
    }
}
