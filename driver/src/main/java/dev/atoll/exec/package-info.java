/** Runs plans at the sites. */
@NullMarked
package dev.atoll.exec;

import org.jspecify.annotations.NullMarked;
