/** Rewrites that keep a query's meaning, one to a file. */
@NullMarked
package dev.atoll.planner.rewrite;

import org.jspecify.annotations.NullMarked;
