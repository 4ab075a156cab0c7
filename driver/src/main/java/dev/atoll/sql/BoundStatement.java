package dev.atoll.sql;

/** A statement whose names have all been resolved. */
public sealed interface BoundStatement permits Query, Write {}
