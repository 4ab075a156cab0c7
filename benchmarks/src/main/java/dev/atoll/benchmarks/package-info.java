/** Atoll's speed as ratios to its peers, measured side by side. */
@NullMarked
package dev.atoll.benchmarks;

import org.jspecify.annotations.NullMarked;
