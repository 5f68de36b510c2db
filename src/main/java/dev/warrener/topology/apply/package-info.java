/** The step that creates and updates objects in a broker, and reports the result. */
@NullMarked
package dev.warrener.topology.apply;

import org.jspecify.annotations.NullMarked;
