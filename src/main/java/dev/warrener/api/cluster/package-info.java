/**
 * The RabbitmqCluster resource. Every record completes itself: what a manifest leaves out becomes its default or an
 * empty value, so the operator reads the same spec whichever CRD is installed.
 */
@NullMarked
package dev.warrener.api.cluster;

import org.jspecify.annotations.NullMarked;
