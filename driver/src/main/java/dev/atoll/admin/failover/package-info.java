/** Noticing that a site is lost, going on without it, and letting it back. */
@NullMarked
package dev.atoll.admin.failover;

import org.jspecify.annotations.NullMarked;
