/** Shows plans. */
@NullMarked
package dev.atoll.explain;

import org.jspecify.annotations.NullMarked;
