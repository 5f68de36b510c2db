/** From a snapshot to the next actions and a status. Pure, so a crash at any point loses nothing but time. */
@NullMarked
package dev.warrener.cluster.plan;

import org.jspecify.annotations.NullMarked;
