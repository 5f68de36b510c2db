/** What all controllers share: their life cycle, conditions, finalizers, events and stored state. */
@NullMarked
package dev.warrener.runtime;

import org.jspecify.annotations.NullMarked;
