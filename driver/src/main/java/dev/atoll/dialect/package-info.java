/** All that differs between DBMSs, behind {@link dev.atoll.dialect.Dialect} and its facets. */
@NullMarked
package dev.atoll.dialect;

import org.jspecify.annotations.NullMarked;
