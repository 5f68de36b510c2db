/** The custom resources. Their records are the one source of the CRDs and of the field reference. */
@NullMarked
package dev.warrener.api;

import org.jspecify.annotations.NullMarked;
