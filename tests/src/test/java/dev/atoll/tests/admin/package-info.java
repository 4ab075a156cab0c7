/** Tests of changes to sites, layouts and schemas. */
@NullMarked
package dev.atoll.tests.admin;

import org.jspecify.annotations.NullMarked;
