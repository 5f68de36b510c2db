/** Fills a new cluster from a backup. */
@NullMarked
package dev.warrener.cluster.restore;

import org.jspecify.annotations.NullMarked;
