/** Immutable plans, and the SQL and rows that they are made of. */
@NullMarked
package dev.atoll.plan;

import org.jspecify.annotations.NullMarked;
