package dev.atoll.session;

import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 keeps a strong reference to the last record class whose {@code equals}, {@code hashCode} or {@code toString}
 * it has linked, and so to its class loader. Later versions keep a soft one.
 */
final class RecordHandles {
    private RecordHandles() {}

    /** Has the JDK link those methods for a class of its own, which then takes the place of Atoll's. */
    static void release() {
        if (Runtime.version().feature() > 17
                || RecordHandles.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
            return;
        }
        try {
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            MethodHandle path = lookup.findVirtual(File.class, "getPath", MethodType.methodType(String.class));
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(lookup, method, MethodHandle.class, File.class, "path", path);
            }
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
