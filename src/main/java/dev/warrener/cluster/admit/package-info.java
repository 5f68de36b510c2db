/** Decides which of a spec's fields are applied and which are held at their last good value. Pure. */
@NullMarked
package dev.warrener.cluster.admit;

import org.jspecify.annotations.NullMarked;
