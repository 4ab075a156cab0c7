package dev.atoll.benchmarks;

import dev.atoll.catalog.Dbms;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "keyed",
        description = "Keyed statements, a batch and a scan, beside hand-routed JDBC and ShardingSphere-JDBC.")
final class KeyedSuite implements Callable<Integer> {
    @Mixin
    final Rounds rounds = new Rounds();

    @Option(names = "--dbms", split = ",", description = "Any of h2, mysql and postgresql. Default: all.")
    List<Dbms> dbmss = new ArrayList<>();

    @Option(names = "--threads", description = "Default: 1.")
    int threads = 1;

    @Option(names = "--no-peer", description = "Leave ShardingSphere out.")
    boolean noPeer;

    @Override
    public Integer call() throws SQLException, IOException {
        for (Dbms dbms : dbmss.isEmpty() ? List.of(Dbms.values()) : dbmss) {
            try (Shards hand = Shards.byHand(dbms, Accounts.TABLES);
                    Shards atoll = Shards.atoll(dbms, Accounts.TABLES);
                    Shards peer = noPeer ? null : Shards.shardingSphere(dbms, Accounts.TABLES)) {
                measure(dbms, peer == null ? List.of(hand, atoll) : List.of(hand, atoll, peer));
            }
        }
        return 0;
    }

    private void measure(Dbms dbms, List<Shards> contenders) throws SQLException {
        int size = rounds.brief ? 30_000 : 300_000;
        List<Accounts> applications = new ArrayList<>();
        for (Shards shards : contenders) {
            applications.add(new Accounts(shards, size));
        }
        Markdown.table(
                "%s, %d %s".formatted(dbms.label(), threads, threads == 1 ? "thread" : "threads"),
                List.of(
                        "Operation",
                        "By hand, µs",
                        "Atoll, µs",
                        "ShardingSphere, µs",
                        "Atoll's share",
                        "ShardingSphere's share"));
        for (Row row : rows(size)) {
            if (rounds.selects(row.name())) {
                double[] times = rounds.measure(
                        applications.stream().map(row.contender()).toList(),
                        threads,
                        Duration.ofMillis(300),
                        Duration.ofMillis(60));
                double peer = noPeer ? Double.NaN : times[2];
                Markdown.row(row.name(), times[0], times[1], peer, times[0] / times[1], times[0] / peer);
            }
        }
    }

    private record Row(String name, Function<Accounts, Rounds.Contender> contender) {}

    private static List<Row> rows(int size) {
        return List.of(
                new Row("SELECT by key: borrow, prepare, execute, close", accounts -> () -> accounts::select),
                new Row("SELECT by key, statement reused", accounts -> accounts::reusedSelect),
                new Row("SELECT by key, new literal each time", accounts -> () -> accounts::literalSelect),
                new Row("Top 10 over all sites", accounts -> () -> accounts::topTen),
                new Row(String.format(Locale.ROOT, "Scan of %,d rows", size), accounts -> () -> accounts::scan),
                new Row("INSERT", accounts -> () -> accounts::insert),
                new Row("UPDATE by key", accounts -> () -> accounts::update),
                new Row("One-site transaction", accounts -> () -> accounts::transaction),
                new Row("Batch of 20,000 inserts", accounts -> () -> () -> accounts.batch(20_000)));
    }
}
