/** Transactions over several sites: their connections, commit, recovery, consistent reads and deadlocks. */
@NullMarked
package dev.atoll.transaction;

import org.jspecify.annotations.NullMarked;
