/** Which resources own each object of a broker, and which of them decides what the object is. Nothing here calls a broker. */
@NullMarked
package dev.warrener.topology.ownership;

import org.jspecify.annotations.NullMarked;
