/** Owns the volume claims, and expands the volumes without restarting a pod. */
@NullMarked
package dev.warrener.cluster.storage;

import org.jspecify.annotations.NullMarked;
