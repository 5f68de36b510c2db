/** Decides whether an object needs a write, and makes the write. */
@NullMarked
package dev.warrener.kube.apply;

import org.jspecify.annotations.NullMarked;
