/** What `status` shows of a cluster's nodes. */
@NullMarked
package dev.warrener.cli.status;

import org.jspecify.annotations.NullMarked;
