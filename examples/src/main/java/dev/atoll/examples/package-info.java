/** Short programs that use Atoll through plain JDBC. */
@NullMarked
package dev.atoll.examples;

import org.jspecify.annotations.NullMarked;
