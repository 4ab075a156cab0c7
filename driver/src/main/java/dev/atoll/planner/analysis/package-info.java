/** What a query's structure implies: its regions, and which columns must be equal. */
@NullMarked
package dev.atoll.planner.analysis;

import org.jspecify.annotations.NullMarked;
