package dev.atoll.tests.generated;

/**
 * What generated expressions may be compared with. The domains are small, so that duplicates and matches are common.
 * Decimals keep one scale and doubles are exact, so that equal values look alike and sums do not depend on order.
 */
enum Type {
    INTEGER,
    DECIMAL,
    DOUBLE,
    TEXT,
    DATE;

    boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    String literal(Dice dice) {
        return switch (this) {
            case INTEGER -> Integer.toString(dice.below(9) - 1);
            case DECIMAL -> dice.oneOf("0.00", "1.00", "1.50", "2.00", "3.00", "3.33", "-2.25", "7.00", "99999.99");
            case DOUBLE -> dice.oneOf("0.25", "0.5", "1.0", "2.0", "-1.75", "1024.0");
            case TEXT ->
                "'" + dice.oneOf("a", "A", "a ", "á", "b", "B", "ab", "aB", "", "Z", "é", "e", "o''k", "_x") + "'";
            case DATE ->
                "DATE '" + dice.oneOf("1999-12-31", "2000-01-01", "2000-02-29", "2024-06-15", "2024-06-16") + "'";
        };
    }
}
