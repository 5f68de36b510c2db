/** Moves each node's data to volumes of another size or class. A claim cannot be renamed, so the data is copied to a staging claim, whose volume is then bound to the claim's name. */
@NullMarked
package dev.warrener.cluster.move;

import org.jspecify.annotations.NullMarked;
