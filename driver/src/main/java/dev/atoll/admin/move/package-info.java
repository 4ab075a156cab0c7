/** Gives tables new copies while they stay in use: moves to another layout, and the catching up of stale copies. */
@NullMarked
package dev.atoll.admin.move;

import org.jspecify.annotations.NullMarked;
