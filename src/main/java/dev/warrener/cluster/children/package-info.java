/** Keeps a cluster's Services, ConfigMaps, Secrets, roles and StatefulSet as they are rendered. */
@NullMarked
package dev.warrener.cluster.children;

import org.jspecify.annotations.NullMarked;
