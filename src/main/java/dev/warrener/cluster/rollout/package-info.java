/** Restarts outdated pods, one at a time. */
@NullMarked
package dev.warrener.cluster.rollout;

import org.jspecify.annotations.NullMarked;
