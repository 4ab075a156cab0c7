package dev.atoll.tests;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Has its own copies of the classes with some prefixes, as a container gives each application, and shares the rest. */
public final class IsolatedLoader extends URLClassLoader {
    private final List<String> prefixes;

    public IsolatedLoader(String... prefixes) {
        super(
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(IsolatedLoader::url)
                        .toArray(URL[]::new),
                IsolatedLoader.class.getClassLoader());
        this.prefixes = List.of(prefixes);
    }

    private static URL url(String entry) {
        try {
            return Path.of(entry).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs this loader's copy of a public class, which has a constructor that takes the arguments as an array. */
    public Object call(Class<? extends Callable<?>> work, String... arguments) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader former = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            return ((Callable<?>) loadClass(work.getName())
                            .getConstructor(String[].class)
                            .newInstance((Object) arguments))
                    .call();
        } finally {
            thread.setContextClassLoader(former);
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (prefixes.stream().noneMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        Class<?> known = findLoadedClass(name);
        return known != null ? known : findClass(name);
    }
}
