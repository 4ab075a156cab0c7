package dev.atoll.explain;

import com.google.gson.GsonBuilder;
import dev.atoll.catalog.ColumnType;
import dev.atoll.error.Errors;
import dev.atoll.plan.Measurement;
import dev.atoll.plan.Plan;
import dev.atoll.plan.Rows;
import dev.atoll.plan.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows a plan as the rows of {@code EXPLAIN}. */
public final class Explainer {
    private static final ColumnType TEXT = new ColumnType(ColumnType.Kind.TEXT, "VARCHAR", 0, 0, null);

    private final Function<Report, List<String>> format;

    private Explainer(Function<Report, List<String>> format) {
        this.format = format;
    }

    public static Explainer of(String format) throws SQLException {
        return switch (format.toUpperCase(Locale.ROOT)) {
            case "TEXT" -> new Explainer(TextReport::lines);
            case "JSON" ->
                new Explainer(report -> List.of(new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(report)));
            default -> throw Errors.unsupported("EXPLAIN FORMAT " + format, "use TEXT or JSON");
        };
    }

    /** The measurements are null unless the plan has been run. */
    public Rows explain(Plan plan, double wholeTableBytes, @Nullable Map<Step.Task, Measurement> measurements) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        format.apply(Report.of(plan, wholeTableBytes, measurements)).forEach(line -> rows.add(new Object[] {line}));
        return new Rows(List.of("plan"), List.of(TEXT), rows);
    }
}
