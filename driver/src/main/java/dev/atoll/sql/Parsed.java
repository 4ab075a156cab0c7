package dev.atoll.sql;

import dev.atoll.catalog.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A statement, parsed and bound.
 *
 * @param tables every table that it reads or writes, also through views, once each
 * @param parameters how many question marks it has
 * @param nested what runs before the statement itself, in order
 * @param viewChecks for the alias of each table that is written through a view, what its new rows must satisfy
 */
public record Parsed(
        BoundStatement statement,
        List<Table> tables,
        Template template,
        int parameters,
        List<Nested> nested,
        Map<String, List<Expr>> viewChecks) {

    /** Whether the template, filled with the names of fragments, is a statement that a site could run. */
    public boolean isSendable() {
        return nested.isEmpty() && viewChecks.isEmpty();
    }

    /** The nested writes, and the statement if it is one. */
    public List<Write> writes() {
        return Stream.concat(nested.stream().map(Nested::statement), Stream.of(statement))
                .filter(Write.class::isInstance)
                .map(Write.class::cast)
                .toList();
    }
}
