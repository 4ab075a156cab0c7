/** What is particular to PostgreSQL. */
@NullMarked
package dev.atoll.dialect.postgresql;

import org.jspecify.annotations.NullMarked;
