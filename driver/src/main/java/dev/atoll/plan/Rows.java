package dev.atoll.plan;

import dev.atoll.catalog.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows held in memory, with values in the classes of {@link ColumnType.Kind}. */
public record Rows(List<String> names, List<ColumnType> types, List<@Nullable Object[]> values) {}
