/** Blocking reads and dry runs, for the commands. */
@NullMarked
package dev.warrener.kube.inspect;

import org.jspecify.annotations.NullMarked;
