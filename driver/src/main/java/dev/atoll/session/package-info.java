/** Takes a statement from its text to its result, along the cheapest path that is right. */
@NullMarked
package dev.atoll.session;

import org.jspecify.annotations.NullMarked;
