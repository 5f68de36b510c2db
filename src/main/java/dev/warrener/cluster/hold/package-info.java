/** Keeps every other operation away from a cluster while a backup has its brokers stopped. */
@NullMarked
package dev.warrener.cluster.hold;

import org.jspecify.annotations.NullMarked;
