/** Figures about fragments, sampled at their sites, and the estimates made from them. */
@NullMarked
package dev.atoll.exec.statistics;

import org.jspecify.annotations.NullMarked;
