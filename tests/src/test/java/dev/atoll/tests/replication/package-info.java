/** Tests of capturing, copying and comparing rows, and of the moves, catch-up and verification that use them. */
@NullMarked
package dev.atoll.tests.replication;

import org.jspecify.annotations.NullMarked;
