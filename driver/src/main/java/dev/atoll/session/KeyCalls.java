package dev.atoll.session;

import dev.atoll.error.JdbcErrors;
import dev.atoll.exec.write.KeyRequest;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The overloads by which JDBC asks for generated keys. */
public final class KeyCalls {
    private KeyCalls() {}

    public static KeyRequest request(int flag) throws SQLException {
        return switch (flag) {
            case Statement.RETURN_GENERATED_KEYS -> KeyRequest.DEFAULT;
            case Statement.NO_GENERATED_KEYS -> KeyRequest.NONE;
            default -> throw JdbcErrors.invalid("request for generated keys", flag);
        };
    }

    public static KeyRequest request(int @Nullable [] columns) {
        return columns == null || columns.length == 0 ? KeyRequest.NONE : KeyRequest.at(columns);
    }

    public static KeyRequest request(String @Nullable [] columns) {
        return columns == null || columns.length == 0 ? KeyRequest.NONE : KeyRequest.named(columns);
    }

    /** A site's statement, prepared if there is a text. */
    static Statement open(Connection site, @Nullable String text, KeyRequest keys, Options options)
            throws SQLException {
        int type = options.type();
        int concurrency = options.concurrency();
        int holdability = options.holdability();
        if (text == null) {
            return holdability == 0
                    ? site.createStatement(type, concurrency)
                    : site.createStatement(type, concurrency, holdability);
        }
        if (!keys.wanted()) {
            return holdability == 0
                    ? site.prepareStatement(text, type, concurrency)
                    : site.prepareStatement(text, type, concurrency, holdability);
        }
        if (keys.equals(KeyRequest.DEFAULT)) {
            return site.prepareStatement(text, Statement.RETURN_GENERATED_KEYS);
        }
        return keys.names().isEmpty()
                ? site.prepareStatement(text, positions(keys))
                : site.prepareStatement(text, names(keys));
    }

    static boolean execute(Statement site, String text, KeyRequest keys) throws SQLException {
        if (!keys.wanted()) {
            return site.execute(text);
        }
        if (keys.equals(KeyRequest.DEFAULT)) {
            return site.execute(text, Statement.RETURN_GENERATED_KEYS);
        }
        return keys.names().isEmpty() ? site.execute(text, positions(keys)) : site.execute(text, names(keys));
    }

    static long update(Statement site, String text, KeyRequest keys) throws SQLException {
        if (!keys.wanted()) {
            return site.executeLargeUpdate(text);
        }
        if (keys.equals(KeyRequest.DEFAULT)) {
            return site.executeLargeUpdate(text, Statement.RETURN_GENERATED_KEYS);
        }
        return keys.names().isEmpty()
                ? site.executeLargeUpdate(text, positions(keys))
                : site.executeLargeUpdate(text, names(keys));
    }

    private static int[] positions(KeyRequest keys) {
        return keys.positions().stream().mapToInt(Integer::intValue).toArray();
    }

    private static String[] names(KeyRequest keys) {
        return keys.names().toArray(String[]::new);
    }
}
