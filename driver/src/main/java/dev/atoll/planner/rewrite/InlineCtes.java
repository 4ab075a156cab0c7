package dev.atoll.planner.rewrite;

import dev.atoll.dialect.Dialect;
import dev.atoll.planner.analysis.Blocks;
import dev.atoll.planner.analysis.Names;
import dev.atoll.sql.Contents;
import dev.atoll.sql.Expr;
import dev.atoll.sql.From;
import dev.atoll.sql.Query;
import dev.atoll.sql.Rewriter;
import dev.atoll.sql.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes out a CTE at each of its uses if it only joins and filters, so that each use can add its own filters before
 * rows move. One that groups, limits, locks or is volatile is better, or must be, evaluated once.
 */
final class InlineCtes extends Rewriter {
    /** Chains of CTEs that each use the last one twice would otherwise grow exponentially. */
    private static final int MAX_SOURCES_COPIED = 24;

    private final Dialect dialect;
    private final Names names;
    private final Set<String> locked;

    private InlineCtes(Dialect dialect, Names names, Set<String> locked) {
        this.dialect = dialect;
        this.names = names;
        this.locked = locked;
    }

    static Query apply(Query query, Dialect dialect, Set<String> locked) {
        return new InlineCtes(dialect, Names.ofSources(query), locked).query(query);
    }

    @Override
    public Query query(Query query) {
        Query rewritten = super.query(query);
        if (!(rewritten instanceof Query.With with) || with.recursive()) {
            return rewritten;
        }
        for (Query.Cte cte : with.ctes()) {
            if (isWorthCopying(cte, with)) {
                List<Query.Cte> others =
                        with.ctes().stream().filter(other -> !other.equals(cte)).toList();
                Query rest = others.isEmpty() ? with.body() : new Query.With(false, others, with.body());
                Map<String, From> copies = new HashMap<>();
                return query(Blocks.replaceSources(
                        rest,
                        source -> uses(source, cte)
                                ? copies.computeIfAbsent(
                                        source.alias(), alias -> new From.Derived(alias, copy(cte.query()), false))
                                : null));
            }
        }
        return with;
    }

    private boolean isWorthCopying(Query.Cte cte, Query.With with) {
        Contents contents = Contents.of(cte.query());
        long uses = Contents.of(with).sources().stream()
                .filter(source -> uses(source, cte))
                .count();
        return cte.query() instanceof Query.Select block
                && Blocks.isRowByRow(block)
                && uses * contents.sources().size() <= MAX_SOURCES_COPIED
                && contents.freeSources().isEmpty()
                && contents.queries().stream()
                        .allMatch(nested -> nested instanceof Query.Select select
                                && !select.tail().isLimited())
                && contents.sources().stream().noneMatch(From.TableFunction.class::isInstance)
                && contents.scans().stream().noneMatch(scan -> locked.contains(scan.alias()))
                && !contents.isVolatile(dialect);
    }

    private static boolean uses(From.Source source, Query.Cte cte) {
        return source instanceof From.CteRef use && use.cte().equals(cte.name());
    }

    /** Aliases are unique in a statement, so each copy gets its own. */
    private Query copy(Query query) {
        Map<String, String> aliases = new HashMap<>();
        Contents.of(query).sources().forEach(source -> aliases.computeIfAbsent(source.alias(), names::fresh));
        return new Rewriter() {
            @Override
            public Expr expr(Expr expr) {
                return expr instanceof Expr.ColumnRef column
                        ? Trees.column(aliases.getOrDefault(column.source(), column.source()), column.name())
                        : super.expr(expr);
            }

            @Override
            public From from(From original) {
                From from = super.from(original);
                if (from instanceof From.Scan scan) {
                    return new From.Scan(aliases.getOrDefault(scan.alias(), ""), scan.table());
                }
                if (from instanceof From.Derived derived) {
                    return new From.Derived(
                            aliases.getOrDefault(derived.alias(), ""), derived.query(), derived.lateral());
                }
                return from instanceof From.CteRef use
                        ? new From.CteRef(aliases.getOrDefault(use.alias(), ""), use.cte())
                        : from;
            }
        }.query(query);
    }
}
