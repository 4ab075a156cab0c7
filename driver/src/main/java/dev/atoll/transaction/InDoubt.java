package dev.atoll.transaction;

/**
 * A prepared branch that no one has finished.
 *
 * @param ageSeconds since this instance first saw it
 * @param waitsFor the site that holds the decision, or who else must act
 */
public record InDoubt(String xid, String site, long ageSeconds, String waitsFor) {}
