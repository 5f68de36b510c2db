/** The Jobs that move data for backups, restores and volume moves: how they are rendered, and how their results are read. */
@NullMarked
package dev.warrener.job;

import org.jspecify.annotations.NullMarked;
