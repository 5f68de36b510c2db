/** Chooses the pod template, and warns of likely mistakes in it. */
@NullMarked
package dev.warrener.cluster.template;

import org.jspecify.annotations.NullMarked;
