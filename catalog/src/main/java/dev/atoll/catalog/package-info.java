/** The model of a distributed database, and where its rows live; no I/O. */
@NullMarked
package dev.atoll.catalog;

import org.jspecify.annotations.NullMarked;
