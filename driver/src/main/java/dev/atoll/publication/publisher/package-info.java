/** Reads a publisher's tables and change logs, be they one site's or global. */
@NullMarked
package dev.atoll.publication.publisher;

import org.jspecify.annotations.NullMarked;
