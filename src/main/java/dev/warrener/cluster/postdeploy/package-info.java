/** Sets plugins, enables feature flags and rebalances queues on running brokers. */
@NullMarked
package dev.warrener.cluster.postdeploy;

import org.jspecify.annotations.NullMarked;
