/** The only writes that a command can make. */
@NullMarked
package dev.warrener.cli.edit;

import org.jspecify.annotations.NullMarked;
