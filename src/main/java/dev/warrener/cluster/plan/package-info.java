/** Runs the steps in their order, and carries out what they return. */
@NullMarked
package dev.warrener.cluster.plan;

import org.jspecify.annotations.NullMarked;
