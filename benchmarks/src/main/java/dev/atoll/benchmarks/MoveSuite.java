package dev.atoll.benchmarks;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Cluster;
import dev.atoll.tests.Database;
import dev.atoll.tests.Jdbc;
import dev.atoll.tests.Servers;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Moves one table of rows of about 120 bytes. It runs in a JVM of its own, whose heap is small. */
@Command(
        name = "moves",
        description = "Rows per second of DISTRIBUTE beside a batched JDBC copy, and its longest pause.")
final class MoveSuite implements Callable<Integer> {
    private static final String DEFINITION =
            " (id BIGINT PRIMARY KEY, owner INT NOT NULL, amount DECIMAL(12, 2) NOT NULL, day_ DATE NOT NULL, note VARCHAR(100))";
    private static final int BATCH = 5000;
    private static final int LOAD_SLICE = 100_000;

    private static final Map<String, String> MOVES = moves();

    @Option(names = "--dbms", split = ",", description = "The sites' DBMS (default: all).")
    List<Dbms> dbmss = List.of(Dbms.POSTGRESQL, Dbms.MYSQL, Dbms.H2);

    @Option(names = "--rows", description = "Rows of the table (default: ${DEFAULT-VALUE}).")
    int rows = 1_000_000;

    @Option(names = "--rounds", description = "Rounds of each copy, after one to warm up (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(names = "--only", description = "speed or pause (default: both).")
    String only = "";

    @Option(names = "--heap", description = "The heap in MB; 0 for this JVM's (default: ${DEFAULT-VALUE}).")
    int heap = 256;

    private static Map<String, String> moves() {
        Map<String, String> moves = new LinkedHashMap<>();
        moves.put("Plain to a hash over two sites", "BY HASH (id) (AT home, AT b)");
        moves.put("A third site for the hash", "BY HASH (id) (AT home, AT b, AT c)");
        moves.put("A copy of each fragment", "BY HASH (id) (AT home COPIES (b), AT b COPIES (c), AT c COPIES (home))");
        moves.put("Other primaries", "BY HASH (id) (AT b COPIES (home), AT c COPIES (b), AT home COPIES (c))");
        return moves;
    }

    @Override
    public Integer call() throws Exception {
        if (heap > 0) {
            return relaunch();
        }
        if (!only.equals("pause")) {
            Markdown.table(
                    "Moving %,d rows".formatted(rows), List.of("Move", "Atoll, rows/s", "JDBC, rows/s", "Ratio"));
            for (Dbms dbms : dbmss) {
                inCluster(dbms, cluster -> {
                    speed(cluster, "to another site", "AT b", List.of("b"));
                    speed(cluster, "to a hash over three", "BY HASH (id) (AT home, AT b, AT c)", cluster.siteNames());
                });
            }
        }
        if (!only.equals("speed")) {
            Markdown.table(
                    "Moving %,d rows while another instance writes and reads".formatted(rows),
                    List.of("Move", "Seconds", "Longest statement, ms", "Statements"));
            for (Dbms dbms : dbmss) {
                inCluster(dbms, this::pauses);
            }
        }
        return 0;
    }

    private int relaunch() throws IOException, InterruptedException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heap + "m",
                        "-XX:+UseParallelGC",
                        "-cp",
                        ManagementFactory.getRuntimeMXBean().getClassPath(),
                        Benchmarks.class.getName(),
                        "moves",
                        "--heap=0",
                        "--dbms=" + dbmss.stream().map(Dbms::name).collect(Collectors.joining(",")),
                        "--rows=" + rows,
                        "--rounds=" + rounds,
                        "--only=" + only)
                .inheritIO()
                .start()
                .waitFor();
    }

    private interface Work {
        void run(Cluster cluster) throws SQLException;
    }

    /** H2's sites are files, since the rows would not fit the heap. */
    private static void inCluster(Dbms dbms, Work work) throws SQLException, IOException {
        Path folder = Files.createTempDirectory("atoll-moves");
        List<Database> sites = new ArrayList<>();
        for (String name : List.of("home", "b", "c")) {
            // Under the name by which Atoll opens a file, so that direct connections can share it.
            sites.add(dbms == Dbms.H2 ? new Database(dbms, "retry:" + folder + "/", name) : Servers.create(dbms));
        }
        try (Cluster cluster = Cluster.start(sites)) {
            work.run(cluster);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }

    private void speed(Cluster cluster, String name, String layout, List<String> sites) throws SQLException {
        double[] atoll = new double[rounds];
        double[] jdbc = new double[rounds];
        for (int round = -1; round < rounds; round++) {
            int count = round < 0 ? Math.min(rows, 2 * LOAD_SLICE) : rows;
            load(cluster, count);
            long start = System.nanoTime();
            copyByHand(cluster, sites);
            jdbc[Math.max(0, round)] = count * 1e9 / (System.nanoTime() - start);
            for (String site : sites) {
                cluster.site(site).execute("DROP TABLE by_hand");
            }
            start = System.nanoTime();
            cluster.execute("DISTRIBUTE TABLE entry " + layout);
            atoll[Math.max(0, round)] = count * 1e9 / (System.nanoTime() - start);
            drop(cluster, count);
        }
        double ours = Rounds.median(atoll);
        double theirs = Rounds.median(jdbc);
        Markdown.row(cluster.dialect().label() + ", " + name, ours, theirs, ours / theirs);
    }

    /** Streams the rows into batches that the drivers may rewrite, and commits each. It checks nothing. */
    private static void copyByHand(Cluster cluster, List<String> sites) throws SQLException {
        List<PreparedStatement> inserts = new ArrayList<>();
        try (Connection from = cluster.site("home").connect();
                Statement select = from.createStatement()) {
            for (String site : sites) {
                Connection to = cluster.site(site).withFastBatches().connect();
                Jdbc.execute(to, "CREATE TABLE by_hand" + DEFINITION);
                to.setAutoCommit(false);
                inserts.add(to.prepareStatement("INSERT INTO by_hand VALUES (?, ?, ?, ?, ?)"));
            }
            from.setAutoCommit(false);
            select.setFetchSize(cluster.dialect() == Dbms.MYSQL ? Integer.MIN_VALUE : BATCH);
            if (cluster.dialect() == Dbms.H2) {
                Jdbc.execute(from, "SET LAZY_QUERY_EXECUTION TRUE");
            }
            int[] waiting = new int[sites.size()];
            for (ResultSet row = select.executeQuery("SELECT * FROM entry"); row.next(); ) {
                long id = row.getLong(1);
                int site = (int) (id % sites.size());
                PreparedStatement insert = inserts.get(site);
                insert.setLong(1, id);
                insert.setInt(2, row.getInt(2));
                insert.setBigDecimal(3, row.getBigDecimal(3));
                insert.setObject(4, row.getObject(4, LocalDate.class));
                insert.setString(5, row.getString(5));
                insert.addBatch();
                if (++waiting[site] % BATCH == 0) {
                    send(insert);
                }
            }
            for (PreparedStatement insert : inserts) {
                send(insert);
            }
        } finally {
            for (PreparedStatement insert : inserts) {
                insert.getConnection().close();
            }
        }
    }

    private static void send(PreparedStatement insert) throws SQLException {
        insert.executeBatch();
        insert.getConnection().commit();
    }

    private void pauses(Cluster cluster) throws SQLException {
        load(cluster, rows);
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong longest = new AtomicLong();
        Map<String, AtomicLong> counts = Stream.of(
                        "UPDATE entry SET amount = amount + 1 WHERE id = ?",
                        "UPDATE entry SET owner = owner + 1 WHERE id = ?",
                        "SELECT note FROM entry WHERE id = ?")
                .collect(Collectors.toMap(sql -> sql, sql -> new AtomicLong()));
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Void>> users = counts.entrySet().stream()
                .map(user -> CompletableFuture.runAsync(
                        () -> use(cluster, user.getKey(), done, longest, user.getValue()), threads))
                .toList();
        try {
            awaitEach(counts.values(), 300, users);
            for (Map.Entry<String, String> move : MOVES.entrySet()) {
                longest.set(0);
                long before =
                        counts.values().stream().mapToLong(AtomicLong::get).sum();
                long start = System.nanoTime();
                cluster.execute("DISTRIBUTE TABLE entry " + move.getValue());
                double seconds = (System.nanoTime() - start) / 1e9;
                long during =
                        counts.values().stream().mapToLong(AtomicLong::get).sum() - before;
                // The statements that waited for the switch have yet to end.
                awaitEach(counts.values(), 50, users);
                Markdown.row(cluster.dialect().label() + ": " + move.getKey(), seconds, longest.get() / 1e6, (double)
                        during);
            }
        } finally {
            done.set(true);
            threads.shutdown();
        }
        users.forEach(CompletableFuture::join);
        drop(cluster, rows);
    }

    /** Waits until each user has run this many more statements, or one has failed. */
    private static void awaitEach(Collection<AtomicLong> counts, int more, List<CompletableFuture<Void>> users) {
        for (AtomicLong count : counts) {
            for (long goal = count.get() + more;
                    count.get() < goal && users.stream().noneMatch(Future::isDone); ) {
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
    }

    /** Runs a statement about 200 times a second. */
    private void use(Cluster cluster, String sql, AtomicBoolean done, AtomicLong longest, AtomicLong statements) {
        try (Connection other = cluster.connectThrough("b");
                PreparedStatement statement = other.prepareStatement(sql)) {
            while (!done.get()) {
                statement.setLong(1, ThreadLocalRandom.current().nextInt(rows));
                long start = System.nanoTime();
                statement.execute();
                longest.accumulateAndGet(System.nanoTime() - start, Math::max);
                statements.incrementAndGet();
                LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
            }
        } catch (SQLException error) {
            throw new IllegalStateException(error);
        }
    }

    private static void load(Cluster cluster, int count) throws SQLException {
        try (Connection home = cluster.site("home").withFastBatches().connect()) {
            Jdbc.execute(home, "CREATE TABLE entry" + DEFINITION, "CREATE TABLE numbers (n INT PRIMARY KEY)");
            Jdbc.insert(
                    home,
                    "numbers",
                    IntStream.range(0, Math.min(count, LOAD_SLICE)).mapToObj(List::of));
            for (int first = 0; first < count; first += LOAD_SLICE) {
                Jdbc.execute(
                        home,
                        "INSERT INTO entry SELECT n + " + first + ", MOD(n, 1000), n * 0.37, DATE '2024-02-29',"
                                + " CONCAT(n, REPEAT(' of a longer note', 5)) FROM numbers WHERE n < " + (count - first)
                                + " ORDER BY n");
            }
            Jdbc.execute(home, "DROP TABLE numbers");
        }
    }

    private static void drop(Cluster cluster, int count) throws SQLException {
        List<String> found = cluster.rows("SELECT COUNT(*) FROM entry");
        if (!found.equals(List.of(String.valueOf(count)))) {
            throw new IllegalStateException("The move left " + found + " of " + count + " rows");
        }
        cluster.execute("DROP TABLE entry");
    }
}
