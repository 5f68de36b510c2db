package dev.warrener.topology;

import dev.warrener.topology.access.AccessSettings;
import java.time.Duration;

/**
 * What the administrator chooses.
 *
 * @param syncPeriod how often each broker is read for drift
 */
public record TopologySettings(Duration syncPeriod, AccessSettings access) {}
