package dev.atoll.catalog;

import java.util.List;

/**
 * A primary or unique key.
 *
 * @param claims empty if equal keys always meet in one fragment, whose site then enforces the key. Otherwise the
 *     fragments of the key's claim table, which holds one row for each key in use.
 */
public record UniqueKey(String name, List<String> columns, boolean primary, List<Fragment> claims) {}
