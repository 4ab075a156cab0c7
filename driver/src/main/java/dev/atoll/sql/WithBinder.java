package dev.atoll.sql;

import dev.atoll.error.UnparsedException;
import dev.atoll.sql.Namespace.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds a {@code WITH} clause, and afterwards turns the CTEs that need not stay into derived tables. */
final class WithBinder {
    /** One CTE. A recursive one has columns as soon as its first branch is bound. */
    static final class Definition {
        private final String name;
        private final List<String> labels;
        private final TokenCursor tokens;
        private final boolean materialized;
        private QueryBinder.@Nullable Bound bound;
        private boolean complete;
        private boolean recursive;
        private int uses;

        private Definition(String name, List<String> labels, TokenCursor tokens, boolean materialized) {
            this.name = name;
            this.labels = labels;
            this.tokens = tokens;
            this.materialized = materialized;
        }

        String name() {
            return name;
        }

        List<Field> use(String alias, TokenCursor where) throws UnparsedException {
            if (bound == null) {
                throw where.error("A CTE is used before it is defined");
            }
            uses++;
            recursive |= !complete;
            return FromBinder.relabel(bound.fields(alias), labels, where);
        }
    }

    private final List<Definition> definitions = new ArrayList<>();
    private final Map<String, Query> inlined = new HashMap<>();
    private final Rewriter inliner = new Rewriter() {
        @Override
        public From from(From from) {
            if (from instanceof From.CteRef use && inlined.get(use.cte()) != null) {
                return new From.Derived(use.alias(), inlined.get(use.cte()), false);
            }
            return super.from(from);
        }
    };
    private Scope scope;

    /** Reads the clause, if one comes next. */
    WithBinder(TokenCursor in, Scope enclosing) throws SQLException {
        scope = enclosing;
        if (!in.accept("WITH")) {
            return;
        }
        boolean recursive = in.accept("RECURSIVE");
        Map<String, Definition> own = new LinkedHashMap<>();
        do {
            String name = in.name();
            List<String> labels = in.at("(") ? in.names() : List.of();
            in.expect("AS");
            boolean materialized = !in.accept("NOT", "MATERIALIZED") && in.accept("MATERIALIZED");
            // The prefix keeps it from hiding a table, wherever rewriting moves that table's scan.
            String unique = enclosing.binder().alias("atoll_" + name);
            if (own.put(name, new Definition(unique, labels, in.group(), materialized)) != null) {
                throw in.error("Two CTEs are named " + name);
            }
        } while (in.accept(","));
        Map<String, Definition> visible = new HashMap<>(enclosing.ctes());
        visible.putAll(recursive ? own : Map.of());
        for (Map.Entry<String, Definition> entry : own.entrySet()) {
            Definition cte = entry.getValue();
            Scope inside = enclosing.withCtes(visible).inner(Namespace.EMPTY);
            cte.bound = cte.tokens.copy().all(body -> QueryBinder.query(body, inside, first -> cte.bound = first));
            cte.complete = true;
            visible.put(entry.getKey(), cte);
            definitions.add(cte);
        }
        scope = enclosing.withCtes(visible);
    }

    /** The scope of the statement after the clause. */
    Scope scope() {
        return scope;
    }

    /**
     * The CTEs that stay. Call this once the statement is bound, and then pass the statement through {@link #inliner}.
     * A locking statement keeps them all: its lock reaches into derived tables, but not into CTEs.
     */
    Write.Ctes kept(boolean locking) {
        List<Query.Cte> kept = new ArrayList<>();
        boolean recursive = false;
        for (Definition cte : definitions) {
            Query query = inliner.query(Objects.requireNonNull(cte.bound).query());
            boolean stays = cte.uses != 1 || cte.recursive || cte.materialized || locking;
            if (stays || Trees.isVolatile(query, scope.binder().dialect())) {
                kept.add(new Query.Cte(cte.name, query));
                recursive |= cte.recursive;
            } else {
                inlined.put(cte.name, query);
            }
        }
        return new Write.Ctes(recursive, List.copyOf(kept));
    }

    boolean isEmpty() {
        return definitions.isEmpty();
    }

    Rewriter inliner() {
        return inliner;
    }
}
