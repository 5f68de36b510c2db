/** The messaging topology resources. Like the cluster's, each record fills in its own defaults. */
@NullMarked
package dev.warrener.api.topology;

import org.jspecify.annotations.NullMarked;
