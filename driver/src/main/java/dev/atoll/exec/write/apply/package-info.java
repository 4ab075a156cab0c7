/** Applies changed rows to fragments, copies and claims, and enforces the keys that no one site can. */
@NullMarked
package dev.atoll.exec.write.apply;

import org.jspecify.annotations.NullMarked;
