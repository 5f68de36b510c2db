/** Runs commands in pods. */
@NullMarked
package dev.warrener.kube.exec;

import org.jspecify.annotations.NullMarked;
