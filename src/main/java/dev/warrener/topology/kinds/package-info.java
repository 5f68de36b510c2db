/** One small file for each kind: which object a spec names, what to send, and how to compare. */
@NullMarked
package dev.warrener.topology.kinds;

import org.jspecify.annotations.NullMarked;
