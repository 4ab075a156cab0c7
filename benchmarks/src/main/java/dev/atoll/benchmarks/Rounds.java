package dev.atoll.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/**
 * Times contenders in short, interleaved rounds, so that whatever else the machine does falls on all alike. Suites
 * take it as a picocli mixin.
 */
final class Rounds {
    private static final int MOST_WARM_UP_PERIODS = 20;

    /** One thread's way to do the thing measured. It owns whatever it keeps open. */
    interface Operation extends AutoCloseable {
        void run() throws SQLException;

        @Override
        default void close() throws SQLException {}
    }

    /** Makes an operation for each thread. */
    interface Contender {
        Operation open() throws SQLException;
    }

    @Option(names = "--rows", paramLabel = "REGEX", description = "Only the rows whose names contain this.")
    Pattern rows = Pattern.compile("");

    @Option(names = "--short", description = "A quick look, with little warm-up and three rounds.")
    boolean brief;

    @Option(names = "--stretch", paramLabel = "FACTOR", description = "Lengthen the warm-up and each round.")
    double stretch = 1;

    boolean selects(String row) {
        return rows.matcher(row).find();
    }

    int count() {
        return brief ? 3 : 7;
    }

    /** Each contender's median time per operation in microseconds; with several threads, the inverse of throughput. */
    double[] measure(List<Contender> contenders, int threads, Duration warmUp, Duration round) throws SQLException {
        List<List<Operation>> operations = new ArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Contender contender : contenders) {
                List<Operation> opened = new ArrayList<>();
                operations.add(opened);
                while (opened.size() < threads) {
                    opened.add(contender.open());
                }
                warmUp(pool, opened, warmUp);
            }
            double[][] times = new double[contenders.size()][count()];
            for (int i = 0; i < count(); i++) {
                for (int turn = 0; turn < times.length; turn++) {
                    int next = (i + turn) % times.length; // none always runs first
                    times[next][i] = time(pool, operations.get(next), round);
                }
            }
            return Stream.of(times).mapToDouble(Rounds::median).toArray();
        } finally {
            pool.shutdown();
            for (Operation operation : operations.stream().flatMap(List::stream).toList()) {
                operation.close();
            }
        }
    }

    /** Runs until the JIT compiler has been all but idle for one period. A large code base needs many periods. */
    private void warmUp(ExecutorService pool, List<Operation> operations, Duration period) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long deadline = System.nanoTime() + (long) (period.toNanos() * stretch * (brief ? 3 : MOST_WARM_UP_PERIODS));
        long compiling;
        do {
            long before = compiler.getTotalCompilationTime();
            time(pool, operations, period);
            compiling = compiler.getTotalCompilationTime() - before;
        } while (compiling > period.toMillis() / 20 && System.nanoTime() < deadline);
    }

    private double time(ExecutorService pool, List<Operation> operations, Duration length) {
        long nanos = (long) (length.toNanos() * stretch);
        List<CompletableFuture<Double>> rates = operations.stream()
                .map(operation -> CompletableFuture.supplyAsync(() -> rate(operation, nanos), pool))
                .toList();
        return 1 / rates.stream().mapToDouble(CompletableFuture::join).sum();
    }

    /** Operations per microsecond, over at least one operation. */
    private static double rate(Operation operation, long nanos) {
        long start = System.nanoTime();
        long done = 0;
        long elapsed;
        try {
            do {
                operation.run();
                done++;
                elapsed = System.nanoTime() - start;
            } while (elapsed < nanos);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return done * 1e3 / elapsed;
    }

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
