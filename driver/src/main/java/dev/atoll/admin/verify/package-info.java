/** {@code VERIFY TABLE}: finds what is wrong with a table's copies, and repairs what it can. */
@NullMarked
package dev.atoll.admin.verify;

import org.jspecify.annotations.NullMarked;
