/** Generates the values of identity columns, in blocks that a majority of the sites grants. */
@NullMarked
package dev.atoll.exec.write.keys;

import org.jspecify.annotations.NullMarked;
