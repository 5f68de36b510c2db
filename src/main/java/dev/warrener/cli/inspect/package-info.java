/** Blocking reads and dry runs, for the commands. */
@NullMarked
package dev.warrener.cli.inspect;

import org.jspecify.annotations.NullMarked;
