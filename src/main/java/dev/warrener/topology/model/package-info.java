/** What the kinds and the engine have in common: resources, the broker objects that they claim, and how they stand. */
@NullMarked
package dev.warrener.topology.model;

import org.jspecify.annotations.NullMarked;
