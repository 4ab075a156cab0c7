package dev.atoll.sql;

import dev.atoll.catalog.Table;
import java.util.List;

/**
 * A statement, parsed and bound.
 *
 * @param tables every table that it reads or writes, also through views, once each
 * @param parameters how many question marks it has
 */
public record Parsed(BoundStatement statement, List<Table> tables, Template template, int parameters) {}
