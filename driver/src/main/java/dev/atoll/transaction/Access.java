package dev.atoll.transaction;

/** What a statement does at a site, from least to most. */
public enum Access {
    READ,
    /** Takes row locks, which must last until the transaction is decided, but changes nothing. */
    LOCK,
    WRITE
}
