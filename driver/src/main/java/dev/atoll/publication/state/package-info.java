/** What publications keep at the sites, and the connections through which they work. */
@NullMarked
package dev.atoll.publication.state;

import org.jspecify.annotations.NullMarked;
