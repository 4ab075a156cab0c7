package dev.atoll.exec.write;

import dev.atoll.plan.Rows;
import org.jspecify.annotations.Nullable;

/** One count for each entry of a batch, and the generated keys of them all if the application asked for those. */
@SuppressWarnings("ArrayRecordComponent") // JDBC takes the array as it is.
public record BatchResult(long[] counts, @Nullable Rows keys) {}
