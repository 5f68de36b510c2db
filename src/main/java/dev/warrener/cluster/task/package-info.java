/** Calls to brokers. They run beside the reconciles, so that no reconcile waits for a broker. */
@NullMarked
package dev.warrener.cluster.task;

import org.jspecify.annotations.NullMarked;
