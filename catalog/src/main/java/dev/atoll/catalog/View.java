package dev.atoll.catalog;

import java.util.List;

/**
 * A view that reads a distributed table, and that Atoll therefore expands itself.
 *
 * @param query its definition over global names, in the dialect
 * @param shell SQL name at {@code home} of the same view over shells
 */
public record View(TableName name, List<String> columns, String query, String shell) {}
