/** What all of topology shares: resources, the broker objects that they declare, and their statuses. */
@NullMarked
package dev.warrener.topology.model;

import org.jspecify.annotations.NullMarked;
