/** Reads manifests as kubectl does, and validates them against the CRDs. */
@NullMarked
package dev.warrener.cli.input;

import org.jspecify.annotations.NullMarked;
