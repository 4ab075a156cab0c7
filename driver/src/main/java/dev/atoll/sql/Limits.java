package dev.atoll.sql;

import dev.atoll.error.UnparsedException;

/** The largest statements that Atoll parses. They keep every walk over a tree within a thread's stack. */
final class Limits {
    /** Brackets and {@code CASE}s within one another; also views within views. */
    static final int NESTING = 200;
    /** Levels of the bound tree, to which each join and set operation adds one. */
    static final int DEPTH = 600;
    /** Tables, subqueries and views in all {@code FROM} clauses, with the views written out. */
    static final int SOURCES = 10_000;

    /** Nodes that views and aliases, which are written out wherever they are used, may add to the tree. */
    private static final int ADDED_NODES = 1_000_000;

    private Limits() {}

    static void checkNesting(TokenCursor statement) throws UnparsedException {
        int depth = 0;
        for (TokenCursor in = statement.copy(); !in.atEnd(); in.next()) {
            if (in.at("(") || in.at("[") || in.at("{") || in.at("CASE")) {
                depth++;
            } else if (in.at(")") || in.at("]") || in.at("}") || in.at("END")) {
                depth = Math.max(0, depth - 1);
            }
            if (depth > NESTING) {
                throw in.error("Parentheses nest more than " + NESTING + " deep");
            }
        }
    }

    static void checkTree(BoundStatement statement, int tokens) throws UnparsedException {
        Gauge gauge = new Gauge();
        gauge.nodesLeft = tokens + (long) ADDED_NODES;
        gauge.statement(statement);
        if (gauge.nodesLeft < 0) {
            throw new UnparsedException("Stars, views and aliases add more than " + ADDED_NODES + " parts");
        }
        if (gauge.exceeded) {
            throw tooDeep();
        }
    }

    static UnparsedException tooDeep() {
        return new UnparsedException("Operators, joins and set operations nest more than " + DEPTH + " deep");
    }

    private static final class Gauge extends Rewriter {
        private long nodesLeft;
        private int depth;
        private boolean exceeded;

        private boolean enter() {
            exceeded |= ++depth > DEPTH;
            return --nodesLeft >= 0 && !exceeded;
        }

        private <T> T leave(T node) {
            depth--;
            return node;
        }

        @Override
        public Expr expr(Expr expr) {
            return leave(enter() ? super.expr(expr) : expr);
        }

        @Override
        public From from(From from) {
            return leave(enter() ? super.from(from) : from);
        }

        @Override
        public Query query(Query query) {
            return leave(enter() ? super.query(query) : query);
        }
    }
}
