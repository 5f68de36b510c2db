package dev.warrener.cluster;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.kube.Ref;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What each cluster's status says, as gauges that go when the cluster does. */
final class ClusterMetrics {
    private static final List<String> CONDITIONS = List.of("Ready", "Stalled", "RestartPending", "BrokersHealthy");

    private record Series(Set<String> trueConditions, List<Gauge> gauges) {}

    private final MeterRegistry registry;
    private final Map<Ref, Series> series = new HashMap<>();

    ClusterMetrics(MeterRegistry registry) {
        this.registry = registry;
    }

    void show(Ref cluster, ClusterStatus status) {
        Set<String> trueConditions =
                series.computeIfAbsent(cluster, this::register).trueConditions();
        trueConditions.clear();
        status.conditions().stream()
                .filter(condition -> condition.status() == Condition.Status.True)
                .forEach(condition -> trueConditions.add(condition.type()));
    }

    void remove(Ref cluster) {
        Optional.ofNullable(series.remove(cluster))
                .ifPresent(gone -> gone.gauges().forEach(registry::remove));
    }

    private Series register(Ref cluster) {
        Set<String> trueConditions = new HashSet<>();
        List<Gauge> gauges = CONDITIONS.stream()
                .map(type -> Gauge.builder("warrener.cluster.condition", () -> trueConditions.contains(type) ? 1 : 0)
                        .tags("cluster_namespace", cluster.namespace(), "cluster_name", cluster.name(), "type", type)
                        .register(registry))
                .toList();
        return new Series(trueConditions, gauges);
    }
}
