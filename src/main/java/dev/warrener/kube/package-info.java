/** Kubernetes without blocking: caches, writes, the semantic diff, events and leadership. All of it runs on one event loop. */
@NullMarked
package dev.warrener.kube;

import org.jspecify.annotations.NullMarked;
