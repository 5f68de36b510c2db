/** Turns bursts of events into few runs: debounce, coalesce, single flight and back-off. Knows nothing of Kubernetes. */
@NullMarked
package dev.warrener.pipeline;

import org.jspecify.annotations.NullMarked;
