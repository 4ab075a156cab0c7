package dev.atoll.sql;

import dev.atoll.dialect.Lexicon.Trait;
import dev.atoll.error.UnparsedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One {@code SELECT} from its first item to its last clause before {@code ORDER BY}, with its names not yet resolved. */
final class Block {
    private static final Set<String> JOIN_WORDS =
            Set.of("NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER", "JOIN", "STRAIGHT_JOIN");
    private static final Set<String> AFTER_CONFLICT = Set.of("(", "DO", "ON");

    /** What JSqlParser finds. There is one expression for each of {@link #items()}, also for a star. */
    record Clauses(
            List<Unbound> items,
            List<Joined> from,
            @Nullable Unbound where,
            @Nullable Unbound having,
            @Nullable Unbound qualify) {}

    sealed interface Joined permits SourceSyntax, Join {}

    record Join(
            From.Type type,
            boolean natural,
            Joined left,
            Joined right,
            @Nullable Unbound on,
            @Nullable TokenCursor using)
            implements Joined {}

    /**
     * An item of the select list.
     *
     * @param tokens its expression; for a star, the qualifier
     * @param except the columns that a star leaves out
     */
    record Item(TokenCursor tokens, boolean star, @Nullable String alias, List<String> except) {}

    private final TokenCursor in;
    private final TokenCursor start;
    private final Outline outline = new Outline();
    private final List<Item> items = new ArrayList<>();
    private final Map<Token, TokenCursor> windows = new LinkedHashMap<>();
    private Keys.GroupSyntax grouping = Keys.GroupSyntax.NONE;

    Block(TokenCursor in) {
        this.in = in;
        this.start = in.copy();
        outline.addKeyword("SELECT");
    }

    /** Reads what a {@code FROM} clause lists. */
    static List<Joined> joins(TokenCursor in) throws UnparsedException {
        Block block = new Block(in);
        block.outline.addPlaceholder(Unbound.of(Trees.NULL));
        block.from();
        return block.parse().from();
    }

    Clauses readItems() throws UnparsedException {
        selectList();
        return parse();
    }

    Clauses read() throws UnparsedException {
        selectList();
        if (in.accept("FROM") && !acceptDual()) {
            from();
        }
        clause("WHERE");
        if (in.accept("GROUP", "BY")) {
            grouping = Keys.readGrouping(in);
        }
        clause("HAVING");
        if (in.accept("WINDOW")) {
            do {
                Token name = in.next();
                in.expect("AS");
                windows.put(name, in.group());
            } while (in.accept(","));
        }
        clause("QUALIFY");
        return parse();
    }

    List<Item> items() {
        return items;
    }

    Map<Token, TokenCursor> windows() {
        return windows;
    }

    Keys.GroupSyntax grouping() {
        return grouping;
    }

    private Clauses parse() throws UnparsedException {
        return new Structure(outline, start).block();
    }

    private boolean has(Trait trait) {
        return in.dialect().lexicon().has(trait);
    }

    private boolean acceptDual() {
        Token after = in.peek(1);
        boolean alone = !after.is(".")
                && !after.is(",")
                && !after.is("AS")
                && !after.isAny(JOIN_WORDS)
                && !SourceSyntax.isBareName(after, in.dialect());
        return alone && has(Trait.DUAL) && in.accept("DUAL");
    }

    private void clause(String keyword) throws UnparsedException {
        if (in.accept(keyword)) {
            outline.addKeyword(keyword);
            outline.addExpression(in);
        }
    }

    private void selectList() throws UnparsedException {
        items.add(item());
        while (in.accept(",")) {
            outline.addKeyword(",");
            items.add(item());
        }
    }

    private Item item() throws UnparsedException {
        int first = in.position();
        if (in.at("FROM") && in.peek(-1).is("SELECT") && in.peek(-3).is("EXISTS")) {
            // An empty select list is only readable where its columns do not count.
            outline.addPlaceholder(Unbound.of(Trees.number(1)));
            return new Item(in.since(first), false, "one", List.of());
        }
        int ahead = 0;
        while (in.peek(ahead).isName() && in.peek(ahead + 1).is(".")) {
            ahead += 2;
        }
        if (!in.peek(ahead).is("*")) {
            outline.addExpression(in);
            return new Item(in.since(first), false, alias(), List.of());
        }
        if (ahead > 0) {
            in.qualifiedName();
        }
        TokenCursor qualifier = in.since(first);
        in.accept(".");
        in.next();
        outline.addPlaceholder(Unbound.of(Trees.NULL));
        return new Item(qualifier, true, null, in.at("EXCEPT", "(") && has(Trait.STAR_EXCEPT) ? except() : List.of());
    }

    private List<String> except() throws UnparsedException {
        in.next();
        return in.names();
    }

    private @Nullable String alias() throws UnparsedException {
        if (in.peek(in.at("AS") ? 1 : 0).type() == Token.Type.STRING && !has(Trait.TYPED_LITERALS)) {
            in.accept("AS");
            return in.string();
        }
        Token alias = SourceSyntax.alias(in);
        return alias == null ? null : alias.name(in.dialect());
    }

    private void from() throws UnparsedException {
        outline.addKeyword("FROM");
        do {
            outline.addPlaceholder(SourceSyntax.read(in));
            while ((in.at("ON") && !atConflictClause()) || in.at("USING", "(")) {
                outline.addKeyword("ON");
                if (in.next().is("ON")) {
                    outline.addExpression(in);
                } else {
                    outline.addPlaceholder(in.group());
                }
            }
        } while (joinOperator());
    }

    private boolean atConflictClause() {
        return in.at("ON", "DUPLICATE", "KEY")
                || (in.at("ON", "CONFLICT") && in.peek(2).isAny(AFTER_CONFLICT));
    }

    private boolean joinOperator() throws UnparsedException {
        if (in.accept(",")) {
            outline.addKeyword(",");
            return true;
        }
        if (!in.peek().isAny(JOIN_WORDS)) {
            return false;
        }
        while (!in.accept("JOIN") && !in.accept("STRAIGHT_JOIN")) {
            if (!in.peek().isAny(JOIN_WORDS)) {
                throw in.expected("JOIN");
            }
            Token word = in.next();
            // MySQL's CROSS JOIN is its inner join, and may have a condition.
            if (!word.is("INNER") && !word.is("OUTER") && !(word.is("CROSS") && has(Trait.MODIFIERS))) {
                outline.addKeyword(word.value());
            }
        }
        outline.addKeyword("JOIN");
        return true;
    }
}
