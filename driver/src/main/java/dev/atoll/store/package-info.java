/** The catalog's tables at the sites, and the agreement on each new version. */
@NullMarked
package dev.atoll.store;

import org.jspecify.annotations.NullMarked;
