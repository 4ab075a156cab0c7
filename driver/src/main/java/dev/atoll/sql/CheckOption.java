package dev.atoll.sql;

/** Which conditions a row must still meet after it was written through a view. */
enum CheckOption {
    NONE,
    /** The view's own. */
    LOCAL,
    /** Also those of the views that it reads. */
    CASCADED;

    /** A view's query, apart from the clause that may follow it. */
    record Definition(TokenCursor query, CheckOption option) {}

    static Definition split(TokenCursor text) {
        int length = text.remaining().size();
        if (!text.peek(length - 2).is("CHECK") || !text.peek(length - 1).is("OPTION")) {
            return new Definition(text, NONE);
        }
        TokenCursor in = text.copy();
        int clause = text.peek(length - 3).is("WITH") ? 3 : 4;
        for (int i = clause; i < length; i++) {
            in.next();
        }
        return new Definition(in.since(text.position()), text.peek(length - 3).is("LOCAL") ? LOCAL : CASCADED);
    }
}
