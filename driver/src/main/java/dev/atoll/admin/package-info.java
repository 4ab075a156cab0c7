/** Changes to sites, layouts and the definitions of distributed tables, and the statements that show them. */
@NullMarked
package dev.atoll.admin;

import org.jspecify.annotations.NullMarked;
