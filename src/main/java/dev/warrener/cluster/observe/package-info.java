/** What a plan is made from: the state of one cluster as the caches, live reads and the brokers have shown it. */
@NullMarked
package dev.warrener.cluster.observe;

import org.jspecify.annotations.NullMarked;
