/**
 * Keeps a cluster's Services, ConfigMaps, Secrets, roles, disruption budget, NetworkPolicy and StatefulSet as they are
 * rendered.
 */
@NullMarked
package dev.warrener.cluster.children;

import org.jspecify.annotations.NullMarked;
