/** Adds, removes and rejoins nodes, and moves the members of queues between them. */
@NullMarked
package dev.warrener.cluster.membership;

import org.jspecify.annotations.NullMarked;
