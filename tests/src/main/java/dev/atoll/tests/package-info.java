/** Fixtures for tests and benchmarks: throw-away databases, clusters of them, and the comparison with one database. */
@NullMarked
package dev.atoll.tests;

import org.jspecify.annotations.NullMarked;
