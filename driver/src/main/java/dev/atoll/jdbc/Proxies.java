package dev.atoll.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Dynamic proxies, for the wide JDBC interfaces that are off the hot path and mostly forward to a site. */
final class Proxies {
    /** Answers one call. */
    interface Handler {
        @Nullable
        Object handle(Method method, Object[] arguments) throws SQLException;
    }

    private Proxies() {}

    static <T> T of(Class<T> type, Handler handler) {
        InvocationHandler calls = (proxy, method, given) -> {
            Object[] arguments = given == null ? new Object[0] : given;
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                case "toString" -> "Atoll " + type.getSimpleName();
                case "unwrap" ->
                    ((Class<?>) arguments[0]).isInstance(proxy) ? proxy : handler.handle(method, arguments);
                default -> handler.handle(method, arguments);
            };
        };
        return type.cast(Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {type}, calls));
    }

    /** Makes the same call on another object. */
    static @Nullable Object forward(Object target, Method method, Object[] arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
