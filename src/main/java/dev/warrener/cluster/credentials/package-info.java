/** Generates the cookie and the default user, and passes a changed password on to the brokers. */
@NullMarked
package dev.warrener.cluster.credentials;

import org.jspecify.annotations.NullMarked;
