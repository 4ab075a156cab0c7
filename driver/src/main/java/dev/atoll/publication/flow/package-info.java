/** A publication or subscription as one run sees it, and its tables as each side spells them. */
@NullMarked
package dev.atoll.publication.flow;

import org.jspecify.annotations.NullMarked;
