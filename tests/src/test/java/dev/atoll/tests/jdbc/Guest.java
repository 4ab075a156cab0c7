package dev.atoll.tests.jdbc;

import dev.atoll.tests.IsolatedLoader;
import dev.atoll.tests.Jdbc;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** An application in a container, which is deployed, works on many threads, and is undeployed. It reports in lines. */
public final class Guest implements Callable<String> {
    private static final int THREADS = 40;

    private final String[] urls;

    /** A MySQL database and a PostgreSQL one. */
    public Guest(String[] urls) {
        this.urls = urls;
    }

    public static void main(String[] urls) throws Exception {
        // The container has the sites' drivers. H2's shutdown hook would keep the loader of whoever used it first.
        DriverManager.getConnection("jdbc:h2:mem:").close();
        WeakReference<ClassLoader> loader = deploy(urls);
        System.out.println("threads "
                + Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> name.contains("atoll"))
                        .toList());
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
                loader.get() != null && System.nanoTime() < end; ) {
            System.gc();
            Thread.sleep(100);
        }
        System.out.println(loader.get() == null ? "unloaded" : "still loaded");
        System.in.read();
    }

    private static WeakReference<ClassLoader> deploy(String[] urls) throws Exception {
        try (IsolatedLoader loader =
                new IsolatedLoader("dev.atoll.", "com.zaxxer.", "com.github.", "com.google.gson.", "net.sf.")) {
            System.out.println(loader.call(Guest.class, urls));
            return new WeakReference<>(loader);
        }
    }

    @Override
    public String call() throws Exception {
        Class.forName("dev.atoll.jdbc.AtollDriver");
        Properties login = new Properties();
        login.putAll(
                Map.of("user", "root", "atoll.site.b.user", "postgres", "atoll.admin", "true", "atoll.poolSize", "4"));
        try (Connection admin = DriverManager.getConnection(urls[0], login)) {
            Jdbc.execute(
                    admin,
                    "CREATE SITE b URL '" + urls[1] + "'",
                    "CREATE SITE c URL 'jdbc:h2:mem:guest'",
                    "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE)",
                    "DISTRIBUTE TABLE t BY HASH (id) (AT home, AT b, AT c)");
            List<Callable<Object>> tasks = IntStream.range(0, THREADS)
                    .<Callable<Object>>mapToObj(n -> () -> insert(login, n))
                    .toList();
            ExecutorService threads = Runtime.version().feature() < 21
                    ? Executors.newCachedThreadPool()
                    : (ExecutorService) Executors.class
                            .getMethod("newVirtualThreadPerTaskExecutor")
                            .invoke(null);
            for (Future<Object> done : threads.invokeAll(tasks)) {
                done.get();
            }
            threads.shutdown();
            return "Java " + Runtime.version().feature() + " counts "
                    + Jdbc.rows(admin, "SELECT COUNT(DISTINCT id) FROM t");
        } finally {
            // As a container does for the drivers that an application has brought.
            for (Driver driver : Collections.list(DriverManager.getDrivers())) {
                if (driver.getClass().getClassLoader() == Guest.class.getClassLoader()) {
                    DriverManager.deregisterDriver(driver);
                }
            }
        }
    }

    private Object insert(Properties login, int n) throws SQLException {
        try (Connection connection = DriverManager.getConnection(urls[0], login)) {
            Jdbc.execute(connection, "INSERT INTO t (n) VALUES (" + n + ")");
            return Jdbc.rows(connection, "SELECT MAX(n) FROM t");
        }
    }
}
