/** Lets all of a cluster's pods stop, and removes the finalizer of a deleted cluster. */
@NullMarked
package dev.warrener.cluster.teardown;

import org.jspecify.annotations.NullMarked;
