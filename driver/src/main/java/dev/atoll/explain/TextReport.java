package dev.atoll.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The text format of {@code EXPLAIN}. */
final class TextReport {
    private TextReport() {}

    static List<String> lines(Report report) {
        Long actual = report.actualBytes();
        List<String> lines = new ArrayList<>();
        for (Report.StepReport step : report.steps()) {
            lines.add("Step " + step.step() + ": about " + rows(step.estimatedRows()) + ", "
                    + size(step.estimatedBytes()));
            for (Report.QueryReport query : step.queries()) {
                String fragments = query.fragments().isEmpty() ? "" : " (" + String.join(", ", query.fragments()) + ")";
                lines.add("  at " + query.site() + fragments + ": " + query.sql());
                query.inputs().forEach(input -> lines.add("    " + input(input)));
                if (actual != null) {
                    lines.add("    " + actual(query.actual()));
                }
            }
        }
        lines.add("Result: " + report.result());
        lines.addAll(report.notes());
        lines.add("Total: about " + size(report.estimatedBytes()) + (actual == null ? "" : ", actually " + size(actual))
                + "; shipping whole tables would take " + size(report.wholeTableBytes()));
        return lines;
    }

    private static String input(Report.InputReport input) {
        return "gets " + (input.distinct() ? "the distinct " : "") + String.join(", ", input.columns()) + " of step "
                + input.step()
                + (input.routedBy().isEmpty() ? "" : ", routed by " + String.join(", ", input.routedBy()))
                + ": about " + size(input.estimatedBytes());
    }

    private static String actual(Report.@Nullable Actual actual) {
        if (actual == null) {
            return "not run: no row was routed here";
        }
        String sent =
                actual.rowsSent() == 0 ? "" : "got " + rows(actual.rowsSent()) + ", " + size(actual.bytesSent()) + "; ";
        return "actually " + sent + "gave " + rows(actual.rows()) + ", " + size(actual.bytes()) + " in "
                + actual.millis() + " ms";
    }

    private static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    }

    private static String size(long bytes) {
        if (bytes < 1_000) {
            return bytes + " B";
        }
        return bytes < 1_000_000
                ? String.format(Locale.ROOT, "%.1f KB", bytes / 1e3)
                : String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }
}
