/** What is particular to H2. */
@NullMarked
package dev.atoll.dialect.h2;

import org.jspecify.annotations.NullMarked;
