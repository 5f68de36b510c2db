/** From a spec to the objects that it stands for. Pure: no I/O, no clock, no randomness. */
@NullMarked
package dev.warrener.cluster.render;

import org.jspecify.annotations.NullMarked;
