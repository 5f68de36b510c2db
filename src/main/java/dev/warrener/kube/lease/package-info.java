/** Leader election. */
@NullMarked
package dev.warrener.kube.lease;

import org.jspecify.annotations.NullMarked;
