/** The public JDBC classes, which leave the work to a session. */
@NullMarked
package dev.atoll.jdbc;

import org.jspecify.annotations.NullMarked;
