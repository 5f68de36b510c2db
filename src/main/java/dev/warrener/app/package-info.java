/** The process: command line, settings, HTTP endpoints and wiring. */
@NullMarked
package dev.warrener.app;

import org.jspecify.annotations.NullMarked;
