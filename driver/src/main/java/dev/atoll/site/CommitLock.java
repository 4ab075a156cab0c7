package dev.atoll.site;

import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes the prepares and commits at one database take turns, where they must: H2 saves a file's tables one by one, so a
 * crash during overlapping commits would keep half of one. Never hold it while waiting for a row lock.
 */
public final class CommitLock {
    static final CommitLock NONE = new CommitLock();

    /** For all instances of this JVM. */
    private static final Map<String, CommitLock> BY_FILE = new ConcurrentHashMap<>();

    /** A step that prepares or ends a transaction. */
    public interface Step {
        void run() throws SQLException;
    }

    private CommitLock() {}

    static CommitLock of(String file) {
        return BY_FILE.computeIfAbsent(file, key -> new CommitLock());
    }

    /** If so, writes cannot be left to auto-commit. */
    public boolean isNeeded() {
        return !equals(NONE);
    }

    public void inTurn(Step step) throws SQLException {
        if (isNeeded()) {
            synchronized (this) {
                step.run();
            }
        } else {
            step.run();
        }
    }
}
