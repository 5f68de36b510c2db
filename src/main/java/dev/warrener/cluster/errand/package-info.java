/** Does what plans ask of brokers, beside the passes. */
@NullMarked
package dev.warrener.cluster.errand;

import org.jspecify.annotations.NullMarked;
