/** Plug-ins by which frameworks take an Atoll URL without a setting; each is loaded only by its framework. */
@NullMarked
package dev.atoll.frameworks;

import org.jspecify.annotations.NullMarked;
