/** Plans from queries, without I/O: which site runs what, and which rows move. */
@NullMarked
package dev.atoll.planner;

import org.jspecify.annotations.NullMarked;
