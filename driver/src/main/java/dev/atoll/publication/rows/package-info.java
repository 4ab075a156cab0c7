/** The rows of published tables: their stored form, and reading and writing them in an order that constraints allow. */
@NullMarked
package dev.atoll.publication.rows;

import org.jspecify.annotations.NullMarked;
