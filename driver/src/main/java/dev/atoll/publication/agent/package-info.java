/** Runs subscriptions, on demand and in the background. */
@NullMarked
package dev.atoll.publication.agent;

import org.jspecify.annotations.NullMarked;
