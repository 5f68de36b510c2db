/** Builds a cluster's status from what the steps have found. */
@NullMarked
package dev.warrener.cluster.status;

import org.jspecify.annotations.NullMarked;
