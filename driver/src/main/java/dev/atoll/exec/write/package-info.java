/** Runs statements that change rows: by sending them on where that is provably the same, else row by row. */
@NullMarked
package dev.atoll.exec.write;

import org.jspecify.annotations.NullMarked;
