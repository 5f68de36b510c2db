/** SuperStreams, which make no call to a broker: each owns an Exchange, and a Queue and a Binding for each partition. */
@NullMarked
package dev.warrener.topology.stream;

import org.jspecify.annotations.NullMarked;
