/** Rows on their way to a site, and the SQL that carries them. */
@NullMarked
package dev.atoll.exec.write.rows;

import org.jspecify.annotations.NullMarked;
