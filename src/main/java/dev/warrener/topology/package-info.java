/** Messaging topology: keeps what is declared in brokers as the resources say. */
@NullMarked
package dev.warrener.topology;

import org.jspecify.annotations.NullMarked;
