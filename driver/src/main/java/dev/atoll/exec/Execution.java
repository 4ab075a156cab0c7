package dev.atoll.exec;

import dev.atoll.catalog.Site;
import dev.atoll.dialect.Dialect;
import dev.atoll.dialect.Queries;
import dev.atoll.error.Errors;
import dev.atoll.error.TransactionErrors;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Gather;
import dev.atoll.plan.Measurement;
import dev.atoll.plan.Plan;
import dev.atoll.plan.Step;
import dev.atoll.site.Setting;
import dev.atoll.transaction.Access;
import dev.atoll.transaction.Agent;
import dev.atoll.transaction.ReadScope;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt to run a plan. It holds the sites' connections until it is closed. */
final class Execution implements GatherCursor.Resources {
    /** An estimate that is wrong by this factor, and by enough bytes to matter, may have led to the wrong route. */
    private static final double SURPRISE_FACTOR = 4;

    private static final double SURPRISE_BYTES = 16 << 10;

    private static final int MAX_DISTURBED_ATTEMPTS = 20;

    /** Finds the best plan given the sizes of the finished steps, or keeps the present one. */
    interface Replanner {
        Plan replan(Plan present, Map<Integer, Long> finished);
    }

    private record Job(Step step, SiteQuery query) {
        @Override
        public int hashCode() {
            return query.hashCode();
        }
    }

    private final Context context;
    private final Arguments arguments;
    private final Set<Site> sites;
    private final Map<Site, Agent> lockers = new HashMap<>();
    private final Map<Job, Agent> onLatestRows = new ConcurrentHashMap<>();
    private final Map<Job, Long> checksums = new ConcurrentHashMap<>();
    private @Nullable ReadScope scope;
    private final Map<Integer, StepResult> results = new LinkedHashMap<>();
    private final List<SiteQuery> queries = new ArrayList<>();
    private final IdentityHashMap<ResultSet, Meter> answers = new IdentityHashMap<>();
    private Plan plan;
    private boolean closed;

    private Execution(Context context, Arguments arguments, Plan plan) {
        this.context = context;
        this.arguments = arguments;
        this.plan = plan;
        long reads = plan.steps().stream()
                .flatMap(step -> step.tasks().stream())
                .filter(task -> !task.fragments().isEmpty())
                .count();
        // A single statement is consistent by itself, so it is not worth the round trips of a snapshot.
        this.sites = reads > 1 || context.coordinator().inTransaction() ? plan.sitesRead() : Set.of();
    }

    /** Runs the plan, again and again if need be, until all its steps have seen the same transactions. */
    static Opened open(
            Context context, Arguments arguments, Plan first, Replanner replanner, List<String> labels, int fetchSize)
            throws SQLException {
        Plan plan = first;
        int disturbed = 0;
        long start = System.nanoTime();
        while (true) {
            context.cancellation().check();
            Execution execution = new Execution(context, arguments, plan);
            try {
                execution.begin();
                execution.runInputs(replanner);
                List<ResultSet> answers = execution.openLast(fetchSize);
                // A cancelled query that streams may fail only when its rows are read.
                context.cancellation().checkNotCancelled();
                plan = execution.plan;
                execution.requireSnapshotRows();
                if (!execution.inputsStillHold()) {
                    if (++disturbed == MAX_DISTURBED_ATTEMPTS) {
                        throw Errors.of(
                                "40001",
                                "Other transactions kept changing rows between the steps of this query; run the"
                                        + " transaction again, or use REPEATABLE READ");
                    }
                } else if (execution.scope().validate()) {
                    return new Opened(
                            execution, new GatherCursor(labels, answers, execution.gather(), context, execution));
                }
            } catch (SQLException | RuntimeException | Error e) {
                Duration patience = context.settings().get(Setting.MOVE_TIMEOUT);
                if (!execution.gaveWay(e) || System.nanoTime() - start > patience.toNanos()) {
                    try (execution) {
                        throw e;
                    }
                }
            }
            execution.close();
        }
    }

    record Opened(Execution execution, Cursor cursor) {}

    private Gather gather() throws SQLException {
        Gather gather = plan.gather();
        return gather.skipped() == null
                ? gather
                : gather.withOffset(
                        Objects.requireNonNull(results.get(gather.skipped())).remaining(gather.offset()));
    }

    /** The plan with the steps that were really run, of which some may have been given up for a better route. */
    Plan planAsRun() {
        List<Step> steps =
                new ArrayList<>(results.values().stream().map(StepResult::step).toList());
        steps.add(plan.last());
        return new Plan(steps, plan.gather(), plan.notes(), plan.locksSpareRows(), plan.usesSession());
    }

    /** Tasks that were skipped have none. */
    Map<Step.Task, Measurement> measurements() {
        Map<Step.Task, Measurement> measurements = new HashMap<>();
        queries.forEach(query -> measurements.put(query.task(), query.meter().measurement()));
        return measurements;
    }

    Meter meterOf(ResultSet answer) {
        return Objects.requireNonNull(answers.get(answer));
    }

    /** Locks belong to the transaction's own connections, which the scope then watches in place of snapshots. */
    private void begin() throws SQLException {
        Set<Site> plain = new HashSet<>();
        for (Step step : plan.steps()) {
            for (Step.Task task : step.tasks()) {
                if (task.locks() && !lockers.containsKey(task.site())) {
                    lockers.put(task.site(), context.coordinator().acquire(task.site(), Access.LOCK));
                }
                if (!task.fragments().isEmpty() && !Reads.locksAll(task) && sites.contains(task.site())) {
                    plain.add(task.site());
                }
            }
        }
        Set<Site> locking = new HashSet<>(lockers.keySet());
        locking.retainAll(sites);
        // Rows cannot stream from the one connection that has the session's state, since other statements need it.
        boolean streaming = !(plan.usesSession() && context.coordinator().hasPins());
        scope = context.coordinator()
                .read(new ReadScope.Needs(plain, locking, streaming, Reads.areSingleStatements(plan)));
    }

    private Connection connectionFor(Job job, Connection reader) throws SQLException {
        Step.Task task = job.query().task();
        Agent agent = lockers.get(task.site());
        if (agent != null && (task.locks() || context.coordinator().changedRows(task.site()) == null)) {
            return agent.connection();
        }
        Optional<OwnRows> own = OwnRows.of(context, task);
        if (own.isPresent()) {
            job.query().include(own.get());
            return reader;
        }
        Agent writer = context.coordinator().acquire(task.site(), Access.READ);
        onLatestRows.put(job, writer);
        return writer.connection();
    }

    /** Where {@link OwnRows} could not serve, the latest rows will do only if others have not changed the answer. */
    private void requireSnapshotRows() throws SQLException {
        for (Job job : onLatestRows.keySet()) {
            Site site = job.query().task().site();
            try (Connection latest = context.pools().borrow(site)) {
                latest.setAutoCommit(false);
                if (job.query().task().repeatable()
                        && checksum(job, scope().agent(site).connection()) != checksum(job, latest)) {
                    throw TransactionErrors.rowsChangedUnseen(site.name());
                }
            }
        }
    }

    /** Runs a job's task once more. */
    private long checksum(Job job, Connection connection) throws SQLException {
        try (StepResult again = new StepResult(job.step());
                SiteQuery query = new SiteQuery(context, job.query().task())) {
            return fill(again, query, connection);
        }
    }

    private boolean gaveWay(Throwable failure) {
        return failure instanceof SQLException error
                && scope != null
                && (scope.isTorn() || (lockers.isEmpty() && scope.gaveWay(error)));
    }

    private ReadScope scope() {
        return Objects.requireNonNull(scope);
    }

    /**
     * Where the transaction has written under {@code READ COMMITTED}, each site query sees the latest state, so two
     * could see parts of one transaction. They did not if the earlier ones still give the same after the last has run.
     */
    private boolean inputsStillHold() throws SQLException {
        Map<Job, Long> expected = doubtfulInputs();
        Map<Job, Long> found = new ConcurrentHashMap<>();
        atEachSite(
                List.copyOf(expected.keySet()),
                Set.of(),
                (job, connection) -> found.put(job, checksum(job, connection)));
        return found.equals(expected);
    }

    private Map<Job, Long> doubtfulInputs() {
        Map<Site, Long> reads = queries.stream()
                .map(SiteQuery::task)
                .filter(task -> !task.fragments().isEmpty())
                .collect(Collectors.groupingBy(Step.Task::site, Collectors.counting()));
        Map<Job, Long> expected = new HashMap<>();
        checksums.forEach((job, checksum) -> {
            Step.Task task = job.query().task();
            if (!task.fragments().isEmpty()
                    && task.repeatable()
                    && !task.locks()
                    && reads.getOrDefault(task.site(), 0L) > 1
                    && !scope().holdsSnapshot(task.site())) {
                expected.put(job, checksum);
            }
        });
        return expected;
    }

    private long fill(StepResult result, SiteQuery query, Connection connection) throws SQLException {
        Site site = query.task().site();
        ResultSet rows = query.open(
                connection,
                results,
                arguments,
                Dialect.of(site.dbms()).queries().streamingFetchSize());
        long checksum = result.add(rows, site, context, query.meter());
        query.finish();
        return checksum;
    }

    private void runInputs(Replanner replanner) throws SQLException {
        while (true) {
            List<Step> wave = plan.steps().subList(0, plan.steps().size() - 1).stream()
                    .filter(step ->
                            !results.containsKey(step.id()) && results.keySet().containsAll(step.needs()))
                    .toList();
            if (wave.isEmpty()) {
                return;
            }
            List<Job> jobs = jobs(wave);
            wave.forEach(step -> results.put(step.id(), new StepResult(step)));
            Set<Site> done = doneAfter(jobs);
            atEachSite(
                    jobs,
                    done,
                    (job, connection) -> checksums.put(
                            job,
                            fill(Objects.requireNonNull(results.get(job.step().id())), job.query(), connection)));
            if (lockers.isEmpty()
                    && done.isEmpty()
                    && scope().mayReadAgain()
                    && wave.stream().anyMatch(this::isSurprise)) {
                Map<Integer, Long> sizes = new HashMap<>();
                results.forEach((id, result) -> sizes.put(id, result.spool().rows()));
                Plan better = replanner.replan(plan, sizes);
                // The scope vouches only for the sites that it was opened on.
                plan = sites.containsAll(better.sitesRead()) ? better : plan;
            }
        }
    }

    /** The sites that can end their snapshots with this wave: where it is the first, and the rest reads no fragment. */
    private Set<Site> doneAfter(List<Job> wave) {
        List<Step.Task> rest = plan.last().tasks();
        if (queries.size() > wave.size()
                || results.size() < plan.steps().size() - 1
                || rest.stream().anyMatch(task -> !task.fragments().isEmpty())) {
            return Set.of();
        }
        Set<Site> done = new HashSet<>(sites);
        rest.forEach(task -> done.remove(task.site()));
        return done;
    }

    private boolean isSurprise(Step step) {
        double ratio = Math.max(
                        1,
                        Objects.requireNonNull(results.get(step.id())).spool().rows())
                / step.rows();
        return Math.max(ratio, 1 / ratio) > SURPRISE_FACTOR && Math.abs(ratio - 1) * step.bytes() > SURPRISE_BYTES;
    }

    private List<ResultSet> openLast(int fetchSize) throws SQLException {
        List<Job> jobs = jobs(List.of(plan.last()));
        boolean sharesConnection =
                jobs.stream().map(job -> job.query().task().site()).distinct().count() < jobs.size();
        Set<Site> askedAgain = doubtfulInputs().keySet().stream()
                .map(job -> job.query().task().site())
                .collect(Collectors.toSet());

        Map<Job, ResultSet> opened = new ConcurrentHashMap<>();
        // Large objects may be fetched later, within the transaction, where cursors need one.
        Set<Site> done =
                Reads.givesFewRows(plan) && !context.dialect().transactions().cursorsNeedTransaction()
                        ? sites
                        : Set.of();
        atEachSite(jobs, done, (job, connection) -> {
            Site site = job.query().task().site();
            int size = Reads.givesFewRows(plan)
                    ? 0
                    : answerFetchSize(site, fetchSize, sharesConnection || askedAgain.contains(site));
            opened.put(job, job.query().open(connection, results, arguments, size));
        });
        opened.forEach((job, rows) -> answers.put(rows, job.query().meter()));
        return jobs.stream().map(opened::get).toList();
    }

    /**
     * In a transaction, rows stream only if the application asks as it would ask the dialect's own driver. Otherwise it
     * may expect to run other statements while it reads, or to read on after it commits.
     */
    private int answerFetchSize(Site site, int requested, boolean sharesConnection) {
        Queries dialect = context.dialect().queries();
        boolean exclusive = !scope().isShared(site);
        if (dialect.streamsSideBySide()) {
            return requested > 0 ? requested : exclusive || requested < 0 ? dialect.streamingFetchSize() : 0;
        }
        return !sharesConnection && (exclusive || requested < 0) ? dialect.streamingFetchSize() : 0;
    }

    private List<Job> jobs(List<Step> steps) throws SQLException {
        List<Job> jobs = new ArrayList<>();
        for (Step step : steps) {
            List<Job> all = step.tasks().stream()
                    .map(task -> new Job(step, new SiteQuery(context, task)))
                    .toList();
            List<Job> needed = new ArrayList<>();
            for (Job job : all) {
                if (!job.query().isPointless(results)) {
                    needed.add(job);
                }
            }
            // One site of the dialect must still tell the columns' types.
            if (needed.stream().noneMatch(this::isOfDialect) && (needed.isEmpty() || hasComputedColumn(step))) {
                needed.add(all.stream().filter(this::isOfDialect).findFirst().orElse(all.get(0)));
            }
            jobs.addAll(needed);
        }
        jobs.forEach(job -> queries.add(job.query()));
        return jobs;
    }

    private boolean isOfDialect(Job job) {
        return job.query().task().site().dbms() == context.catalog().dialect();
    }

    private static boolean hasComputedColumn(Step step) {
        return step.outputs().stream().anyMatch(output -> output.type() == null);
    }

    private interface Work {
        void run(Job job, Connection connection) throws SQLException;
    }

    /** A site has one connection, so its jobs take turns. */
    private void atEachSite(List<Job> jobs, Set<Site> done, Work work) throws SQLException {
        Map<Site, List<Job>> bySite = new LinkedHashMap<>();
        jobs.forEach(job -> bySite.computeIfAbsent(job.query().task().site(), site -> new ArrayList<>())
                .add(job));
        scope().atEach(List.copyOf(bySite.keySet()), done, (site, reader) -> {
            for (Job job : Objects.requireNonNull(bySite.get(site))) {
                long start = System.nanoTime();
                work.run(job, connectionFor(job, reader));
                job.query().meter().took(System.nanoTime() - start);
            }
        });
    }

    @Override
    public void close() throws SQLException {
        if (closed) {
            return;
        }
        closed = true;
        List<GatherCursor.Resources> resources = new ArrayList<>();
        queries.forEach(query -> resources.add(query::finish));
        queries.forEach(query -> resources.add(query::close));
        lockers.values().forEach(agent -> resources.add(agent::close));
        onLatestRows.values().forEach(agent -> resources.add(agent::close));
        if (scope != null) {
            resources.add(scope::close);
        }
        results.values().forEach(result -> resources.add(result::close));
        SQLException failure = null;
        for (GatherCursor.Resources resource : resources) {
            try {
                resource.close();
            } catch (SQLException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
