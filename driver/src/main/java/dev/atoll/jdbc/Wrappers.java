package dev.atoll.jdbc;

import dev.atoll.error.JdbcErrors;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** {@link Wrapper} for an object of Atoll's that may stand in front of one of a site's. */
final class Wrappers {
    private Wrappers() {}

    static <T> T unwrap(Object own, @Nullable Wrapper site, Class<T> type) throws SQLException {
        if (type.isInstance(own)) {
            return type.cast(own);
        }
        if (site == null) {
            throw JdbcErrors.invalid("type to unwrap", type.getName());
        }
        return site.unwrap(type);
    }

    static boolean wraps(Object own, @Nullable Wrapper site, Class<?> type) throws SQLException {
        return type.isInstance(own) || (site != null && site.isWrapperFor(type));
    }
}
