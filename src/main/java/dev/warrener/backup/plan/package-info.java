/** Pure functions that decide what to do about a backup or a schedule. */
@NullMarked
package dev.warrener.backup.plan;

import org.jspecify.annotations.NullMarked;
