package dev.warrener.cli.forecast;

import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.validate.ClusterSettings;
import java.util.Map;

/**
 * What a cluster's plan depends on besides Kubernetes objects.
 *
 * @param brokers by pod name; empty if no operator could say
 */
public record OperatorState(ClusterSettings settings, Map<String, Diagnostics.Broker> brokers) {}
