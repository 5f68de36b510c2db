/** Requests to the API server, and the parsing of its responses within limits. */
@NullMarked
package dev.warrener.kube.client;

import org.jspecify.annotations.NullMarked;
