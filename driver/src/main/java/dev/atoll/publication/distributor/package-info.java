/** Forwards changes from the publisher to each subscription's queue. */
@NullMarked
package dev.atoll.publication.distributor;

import org.jspecify.annotations.NullMarked;
