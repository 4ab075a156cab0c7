package dev.atoll.explain;

import dev.atoll.plan.Gather;
import dev.atoll.plan.Input;
import dev.atoll.plan.Measurement;
import dev.atoll.plan.Plan;
import dev.atoll.plan.Sql;
import dev.atoll.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A plan as the user sees it, with steps numbered from 1. The names of the fields are those of the JSON format.
 *
 * @param result how the driver puts the last step's rows together
 */
record Report(
        List<StepReport> steps,
        String result,
        List<String> notes,
        long estimatedBytes,
        @Nullable Long actualBytes,
        long wholeTableBytes) {

    record StepReport(int step, long estimatedRows, long estimatedBytes, List<QueryReport> queries) {}

    /** {@code actual} is null for a query that did not have to run. */
    record QueryReport(
            String site,
            List<String> fragments,
            String sql,
            List<InputReport> inputs,
            @Nullable Actual actual) {}

    /** {@code routedBy} is empty if the site gets every row. */
    record InputReport(int step, List<String> columns, boolean distinct, List<String> routedBy, long estimatedBytes) {}

    record Actual(long rowsSent, long bytesSent, long rows, long bytes, double millis) {}

    static Report of(Plan plan, double wholeTableBytes, @Nullable Map<Step.Task, Measurement> measurements) {
        Map<Integer, Integer> numbers = new HashMap<>();
        List<StepReport> steps = new ArrayList<>();
        double estimated = 0;
        for (Step step : plan.steps()) {
            numbers.put(step.id(), steps.size() + 1);
            List<QueryReport> queries = new ArrayList<>();
            for (Step.Task task : step.tasks()) {
                queries.add(query(
                        task, id -> numbers.getOrDefault(id, 0), measurements == null ? null : measurements.get(task)));
                estimated += task.inputs().stream().mapToDouble(Input::bytes).sum();
            }
            estimated += step.bytes();
            steps.add(new StepReport(steps.size() + 1, Math.round(step.rows()), Math.round(step.bytes()), queries));
        }
        Long actual = measurements == null
                ? null
                : measurements.values().stream()
                        .mapToLong(each -> each.bytesSent() + each.bytesReceived())
                        .sum();
        return new Report(
                steps, result(plan, numbers), plan.notes(), Math.round(estimated), actual, Math.round(wholeTableBytes));
    }

    private static QueryReport query(Step.Task task, UnaryOperator<Integer> number, @Nullable Measurement measured) {
        StringBuilder sql = new StringBuilder();
        for (Sql.Piece piece : task.sql().pieces()) {
            if (piece instanceof Input input) {
                sql.append("<step ").append(number.apply(input.step())).append('>');
            } else if (piece instanceof Sql.TypeOf column) {
                sql.append("<type of ").append(column.column()).append('>');
            } else if (piece instanceof Sql.CastStart) {
                sql.append("CAST(");
            } else if (piece instanceof Sql.CastEnd end) {
                sql.append(" AS <type of ").append(end.column()).append(">)");
            } else if (piece instanceof Sql.Remaining limit) {
                sql.append('<')
                        .append(limit.rows())
                        .append(lessCounts(number.apply(limit.step())))
                        .append('>');
            } else {
                sql.append(piece instanceof Sql.Text text ? text.text() : "?");
            }
        }
        List<InputReport> inputs = new ArrayList<>();
        for (Input input : new LinkedHashSet<>(task.inputs())) {
            List<String> routedBy =
                    input.slice() == null ? List.of() : input.slice().columns();
            inputs.add(new InputReport(
                    number.apply(input.step()),
                    input.columns(),
                    input.distinct(),
                    routedBy,
                    Math.round(input.bytes())));
        }
        Actual actual = measured == null
                ? null
                : new Actual(
                        measured.rowsSent(),
                        measured.bytesSent(),
                        measured.rowsReceived(),
                        measured.bytesReceived(),
                        Math.round(measured.time().toNanos() / 1e4) / 100.0);
        return new QueryReport(task.site().name(), task.fragments(), sql.toString(), inputs, actual);
    }

    private static String lessCounts(int step) {
        return " less the counts of step " + step;
    }

    private static String result(Plan plan, Map<Integer, Integer> numbers) {
        Gather gather = plan.gather();
        int sources = plan.last().tasks().size();
        StringBuilder result = new StringBuilder();
        if (sources == 1) {
            result.append("the rows from ")
                    .append(plan.last().tasks().get(0).site().name());
        } else {
            result.append(
                    gather.order().isEmpty()
                            ? "concatenate " + sources + " results"
                            : "merge " + sources + " sorted results");
        }
        if (gather.offset() > 0) {
            result.append(", skip ").append(gather.offset());
            result.append(gather.skipped() == null ? "" : lessCounts(numbers.getOrDefault(gather.skipped(), 0)));
        }
        if (gather.limit() < Long.MAX_VALUE) {
            result.append(", limit ").append(gather.limit());
        }
        return result.toString();
    }
}
