/** One pass over one broker: what to declare, what to delete, and in which order. */
@NullMarked
package dev.warrener.topology.engine;

import org.jspecify.annotations.NullMarked;
