/** What the commands may print of objects, messages and logs. */
@NullMarked
package dev.warrener.cli.redact;

import org.jspecify.annotations.NullMarked;
