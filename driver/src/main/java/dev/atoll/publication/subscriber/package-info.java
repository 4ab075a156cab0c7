/** Creates a subscriber's tables, and applies snapshots and transactions to them. */
@NullMarked
package dev.atoll.publication.subscriber;

import org.jspecify.annotations.NullMarked;
