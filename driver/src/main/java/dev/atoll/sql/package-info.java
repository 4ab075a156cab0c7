/** Reads SQL text into bound trees, and writes such trees as SQL. */
@NullMarked
package dev.atoll.sql;

import org.jspecify.annotations.NullMarked;
