package dev.atoll.catalog;

/**
 * A check constraint.
 *
 * @param expression its SQL in the dialect, over the table's columns
 */
public record Check(String name, String expression) {}
