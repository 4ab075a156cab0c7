/** Exchanges changes in both directions, and settles their conflicts. */
@NullMarked
package dev.atoll.publication.merge;

import org.jspecify.annotations.NullMarked;
