/** The commands that people run. They read through {@code inspect}, and write only through {@code edit}. */
@NullMarked
package dev.warrener.cli;

import org.jspecify.annotations.NullMarked;
