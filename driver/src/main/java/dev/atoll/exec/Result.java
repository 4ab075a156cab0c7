package dev.atoll.exec;

import dev.atoll.plan.Rows;
import org.jspecify.annotations.Nullable;

/** What a statement gave. */
public sealed interface Result {
    /** Rows from the sites. */
    record Streamed(Cursor cursor) implements Result {}

    /** Rows that Atoll made or collected itself. */
    record Listed(Rows rows) implements Result {}

    /** An update count, with the generated keys if the application asked for them. */
    record Count(long count, @Nullable Rows keys) implements Result {}
}
