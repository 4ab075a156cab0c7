/** Tests of losing, cutting off and replacing sites. */
@NullMarked
package dev.atoll.tests.availability;

import org.jspecify.annotations.NullMarked;
