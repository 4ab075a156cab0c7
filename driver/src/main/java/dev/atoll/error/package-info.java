/** The errors that Atoll raises itself, with their SQLStates and messages. */
@NullMarked
package dev.atoll.error;

import org.jspecify.annotations.NullMarked;
