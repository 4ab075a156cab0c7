package dev.atoll.catalog;

/**
 * The last time that a site was declared lost. It outlasts the site's return, and even the site, since an instance
 * that was paused must still learn that what it began before is void.
 *
 * @param version that which began it, or once it is not pending, that which marked the site's copies stale
 * @param pending the site's copies still count as current, but nobody who knows of this uses them
 * @param owedVote the operator took the site's vote away, and it gets it back when it returns
 */
public record Outage(long version, boolean pending, boolean owedVote) {}
