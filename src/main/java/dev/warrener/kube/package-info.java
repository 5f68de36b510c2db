/** Kubernetes objects as values. The folders below read, cache and write them, on one event loop and without blocking. */
@NullMarked
package dev.warrener.kube;

import org.jspecify.annotations.NullMarked;
