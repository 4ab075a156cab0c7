/** Temporary tables in which a site of the dialect computes new rows exactly as one database would. */
@NullMarked
package dev.atoll.exec.write.scratch;

import org.jspecify.annotations.NullMarked;
