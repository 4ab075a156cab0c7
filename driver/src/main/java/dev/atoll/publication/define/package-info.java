/** Checks, creates and drops publications and subscriptions. */
@NullMarked
package dev.atoll.publication.define;

import org.jspecify.annotations.NullMarked;
