/** Decides which of a spec's fields are applied, and which are held at their last good value. */
@NullMarked
package dev.warrener.cluster.validate;

import org.jspecify.annotations.NullMarked;
