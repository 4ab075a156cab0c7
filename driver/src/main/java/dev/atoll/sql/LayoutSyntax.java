package dev.atoll.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A layout as the user wrote it, not yet checked against any table or site. Names are as in {@link Command}. */
public sealed interface LayoutSyntax {
    /** {@code physicalTable} is SQL text for that site, as written. */
    record At(
            String site,
            @Nullable String physicalTable,
            List<String> copies,
            @Nullable String fragment) implements LayoutSyntax {}

    record ByHash(List<String> columns, List<LayoutSyntax> parts) implements LayoutSyntax {}

    record ByRows(List<RowPart> parts) implements LayoutSyntax {}

    record ByColumns(List<ColumnPart> parts) implements LayoutSyntax {}

    record With(List<String> parent, List<String> columns) implements LayoutSyntax {}

    /** The predicate is text for {@link Conditions#parse}, or null for {@code OTHERWISE}, which comes last. */
    record RowPart(@Nullable String predicate, LayoutSyntax layout) {}

    /** There are no columns for {@code OTHERWISE}, which comes last. */
    record ColumnPart(List<String> columns, LayoutSyntax layout) {}
}
