package dev.atoll.exec.write.keys;

import dev.atoll.catalog.Column;
import dev.atoll.catalog.Table;

/** The first and the last value that one statement generated for a column. */
public record GeneratedKey(Table table, Column column, long first, long last) {}
