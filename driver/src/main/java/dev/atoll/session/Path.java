package dev.atoll.session;

import dev.atoll.error.Errors;
import dev.atoll.sql.Command;
import dev.atoll.sql.Shape;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a statement is run. Paths are cached, and shared by all connections of an instance. */
interface Path {
    Outcome run(Execution execution) throws SQLException;

    /**
     * Runs a statement whose shape is this path's text, if that can be done whatever its literals are.
     *
     * @return null if the statement needs a path of its own
     */
    default @Nullable Outcome runShaped(Execution execution, Shape shape) throws SQLException {
        return null;
    }

    /** Runs the statement for each set of parameters; null if that is best done one by one. */
    default @Nullable BatchOutcome runBatch(Execution execution, List<Parameters> batch) throws SQLException {
        return null;
    }

    /** What {@code EXPLAIN} gives for the statement. */
    default Outcome explain(Execution execution, Command.Explain command) throws SQLException {
        throw Errors.unsupported("EXPLAIN of this kind of statement", "explain a query or a write");
    }

    /** A text that {@code home} can prepare, with the parameters and columns of the statement; null if there is none. */
    default @Nullable String describable(Execution execution) throws SQLException {
        return execution.request().sql();
    }

    /** Whether what the path was chosen from still holds, as far as the catalog's version does not say so. */
    default boolean isCurrent(Execution execution) throws SQLException {
        return true;
    }
}
