/** The command line, which uses Atoll through JDBC alone. */
@NullMarked
package dev.atoll.cli;

import org.jspecify.annotations.NullMarked;
