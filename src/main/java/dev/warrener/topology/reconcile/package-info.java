/** What the steps of one reconcile share: their context, the management API, and what has been read from it. */
@NullMarked
package dev.warrener.topology.reconcile;

import org.jspecify.annotations.NullMarked;
