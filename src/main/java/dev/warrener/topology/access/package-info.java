/** Resolves a resource's reference to an address and a login, and decides who may use them. */
@NullMarked
package dev.warrener.topology.access;

import org.jspecify.annotations.NullMarked;
