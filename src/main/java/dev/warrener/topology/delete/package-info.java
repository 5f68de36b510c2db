/** The steps that finish deletions, and the guards that keep a deletion from losing messages. */
@NullMarked
package dev.warrener.topology.delete;

import org.jspecify.annotations.NullMarked;
