/** Checks that the running shards divide the clusters between them. */
@NullMarked
package dev.warrener.shard;

import org.jspecify.annotations.NullMarked;
