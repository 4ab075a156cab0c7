/** Snapshot, transactional and merge publications: their statements, and what an application implements to settle conflicts. */
@NullMarked
package dev.atoll.publication;

import org.jspecify.annotations.NullMarked;
