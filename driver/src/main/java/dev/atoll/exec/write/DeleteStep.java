package dev.atoll.exec.write;

import dev.atoll.catalog.Table;
import dev.atoll.dialect.Dialect;
import dev.atoll.exec.Context;
import dev.atoll.exec.write.rows.Change;
import dev.atoll.plan.Arguments;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Deletes the rows that a search finds. */
final class DeleteStep implements MatchStep {
    private final Table table;
    private final Victims victims;
    private final boolean ignore;

    DeleteStep(Victims.Search search, Hoister hoister, boolean ignore, Dialect dialect) throws SQLException {
        table = search.target().table();
        victims = new Victims(search, hoister.hoisted(), "FOR UPDATE", false, dialect);
        this.ignore = ignore;
    }

    @Override
    public Staged read(Run run, Arguments arguments, Victims.Observer observer) throws SQLException {
        Victims.Found found = victims.read(run, arguments, observer);
        run.setExtras(found.extras());
        return () -> found.rows().forEachChunk(chunk -> {
            List<Change> deleted = chunk;
            if (ignore) {
                deleted = run.applyIgnoring(table, chunk);
            } else {
                run.applier().apply(table, chunk);
            }
            run.count(deleted.size());
            run.report(Change.before(deleted), false);
        });
    }

    @Override
    public List<String> explain(Context context, Arguments arguments) throws SQLException {
        List<String> lines = new ArrayList<>(victims.explain(context, arguments));
        lines.addAll(Explanations.applying("Delete them", context.catalog(), table, false, true));
        return lines;
    }
}
