/** The controller of RabbitmqBackups and their schedules. The classes here do its I/O, and those in {@code plan} decide. */
@NullMarked
package dev.warrener.backup;

import org.jspecify.annotations.NullMarked;
