/** The commands that people run: plan, why and takeover. None of them writes anything. */
@NullMarked
package dev.warrener.cli;

import org.jspecify.annotations.NullMarked;
