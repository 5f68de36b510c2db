package dev.warrener.cli.forecast;

import dev.warrener.cluster.Insight;
import dev.warrener.cluster.admit.Policy;
import java.util.Map;

/**
 * What a cluster's plan depends on besides Kubernetes objects.
 *
 * @param brokers by pod name; empty if no operator could say
 */
public record Setup(Policy policy, Map<String, Insight.Broker> brokers) {}
