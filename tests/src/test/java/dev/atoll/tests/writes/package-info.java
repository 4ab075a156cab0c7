/** Writes, keys and values, compared with one plain database. */
@NullMarked
package dev.atoll.tests.writes;

import org.jspecify.annotations.NullMarked;
