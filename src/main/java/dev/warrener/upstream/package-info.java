/** Finds the upstream operators, and keeps our controllers out of their way. */
@NullMarked
package dev.warrener.upstream;

import org.jspecify.annotations.NullMarked;
