/** URLs, settings, and the pools and health of the connections to the sites. */
@NullMarked
package dev.atoll.site;

import org.jspecify.annotations.NullMarked;
