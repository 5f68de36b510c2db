/** Decides when each broker and resource is reconciled, and keeps what is remembered between reconciles. */
@NullMarked
package dev.warrener.topology.schedule;

import org.jspecify.annotations.NullMarked;
