/** Capturing the changes to a table, copying rows and comparing copies, on plain connections to any DBMS. */
@NullMarked
package dev.atoll.replication;

import org.jspecify.annotations.NullMarked;
