/** Polls the brokers, and says what is wrong with them or with their pods. */
@NullMarked
package dev.warrener.cluster.health;

import org.jspecify.annotations.NullMarked;
