/** The RabbitmqCluster controller: the I/O around the pure packages below this one. */
@NullMarked
package dev.warrener.cluster;

import org.jspecify.annotations.NullMarked;
