/** What every step of the planner takes and returns. */
@NullMarked
package dev.warrener.cluster.step;

import org.jspecify.annotations.NullMarked;
