/** What is particular to MySQL. */
@NullMarked
package dev.atoll.dialect.mysql;

import org.jspecify.annotations.NullMarked;
