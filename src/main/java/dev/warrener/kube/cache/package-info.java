/** Informers, and the caches that they fill. */
@NullMarked
package dev.warrener.kube.cache;

import org.jspecify.annotations.NullMarked;
