package dev.atoll.exec.write;

import dev.atoll.catalog.Catalog;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.Errors;
import dev.atoll.exec.write.apply.Ties;
import dev.atoll.plan.Arguments;
import dev.atoll.sql.From;
import dev.atoll.sql.Parsed;
import dev.atoll.sql.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement taken apart into steps that work on rows. */
record Steps(List<Step> steps, @Nullable Returning returning) {
    static Steps of(Parsed parsed, Catalog catalog) throws SQLException {
        Write write = (Write) parsed.statement();
        Dialect dialect = Dialect.of(catalog.dialect());
        Hoister first = new Hoister(dialect, write.targets().get(0).alias());
        Returning returning = write.returning().isEmpty() ? null : new Returning(parsed, write, first, dialect);
        if (write instanceof Write.Insert insert) {
            return new Steps(List.of(new InsertStep(insert, catalog)), returning);
        } else if (write instanceof Write.Merge merge) {
            return new Steps(List.of(new MergeStep(merge, catalog)), returning);
        } else if (write instanceof Write.Truncate truncate) {
            return new Steps(List.of(new TruncateStep(truncate, catalog)), null);
        }
        if (write.targets().stream().map(From.Scan::table).distinct().count()
                < write.targets().size()) {
            throw Errors.unsupported(
                    "changing a distributed table under two aliases at once", "use a statement for each");
        }
        List<Step> steps = new ArrayList<>();
        for (From.Scan target : Ties.childrenFirst(catalog, write.targets(), From.Scan::table)) {
            Hoister hoister = write.targets().size() == 1 ? first : new Hoister(dialect, target.alias());
            if (write instanceof Write.Update update) {
                List<Write.Assignment> own = update.assignments().stream()
                        .filter(assignment -> assignment.column().source().equals(target.alias()))
                        .toList();
                Victims.Search search =
                        new Victims.Search(write.with(), target, update.from(), update.where(), update.tail());
                steps.add(new UpdateStep(search, own, hoister, update.ignore(), catalog));
            } else if (write instanceof Write.Delete delete) {
                Victims.Search search =
                        new Victims.Search(write.with(), target, delete.from(), delete.where(), delete.tail());
                steps.add(new DeleteStep(search, hoister, delete.ignore(), dialect));
            }
        }
        return new Steps(steps, returning);
    }

    void run(Run run, Arguments arguments) throws SQLException {
        List<Step.Staged> staged = new ArrayList<>();
        for (Step step : steps) {
            staged.add(step.read(run, arguments));
        }
        for (Step.Staged step : staged) {
            step.write();
        }
    }

    /** The insert, if the statement is one whose executions are just so many rows. */
    @Nullable
    InsertStep plainInsert() {
        return returning == null && steps.get(0) instanceof InsertStep insert && insert.takesBatches() ? insert : null;
    }
}
