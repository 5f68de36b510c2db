package dev.warrener.cluster;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.plan.ClusterGauges;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.micrometer.core.instrument.Counter;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The metrics of clusters. A cluster's series are made anew for each scrape, because registered meters would take many
 * times the memory. Scrapes are served by the event loop, so there is no lock.
 */
final class ClusterMetrics {
    /** Named as in the status. */
    private enum Shown {
        Ready,
        Stalled,
        RestartPending,
        BrokersHealthy
    }

    private static final class Row {
        final Labels labels;
        final Set<Shown> trueConditions = EnumSet.noneOf(Shown.class);
        boolean hasStatus;
        long passes;
        Map<String, Long> refusalsByReason = Map.of();
        ClusterGauges figures = ClusterGauges.NONE;

        Row(Ref cluster) {
            labels = Labels.of("cluster_namespace", cluster.namespace(), "cluster_name", cluster.name());
        }

        Stream<GaugeDataPointSnapshot> conditions() {
            return Stream.of(Shown.values())
                    .filter(type -> hasStatus)
                    .map(type -> point(trueConditions.contains(type) ? 1 : 0, labels.add("type", type.name())));
        }

        Stream<GaugeDataPointSnapshot> refusals() {
            return refusalsByReason.entrySet().stream()
                    .map(refused -> point(refused.getValue(), labels.add("reason", refused.getKey())));
        }

        Stream<GaugeDataPointSnapshot> fights() {
            return figures.fights() == 0 ? Stream.empty() : Stream.of(point(figures.fights(), labels));
        }

        Stream<GaugeDataPointSnapshot> outdatedPods() {
            return figures.backlog().stream()
                    .map(backlog -> point(
                            backlog.pods(),
                            labels.add("state", backlog.state().name().toLowerCase(Locale.ROOT))));
        }

        private static GaugeDataPointSnapshot point(double value, Labels labels) {
            return GaugeDataPointSnapshot.builder().value(value).labels(labels).build();
        }
    }

    private static final List<Kind> CHILDREN = List.of(
            Kind.CONFIG_MAP,
            Kind.DISRUPTION_BUDGET,
            Kind.ROLE,
            Kind.ROLE_BINDING,
            Kind.SECRET,
            Kind.SERVICE,
            Kind.SERVICE_ACCOUNT,
            Kind.STATEFUL_SET);

    private final PrometheusMeterRegistry registry;
    private final Counter restarts;
    private final Map<Ref, Row> rows = new HashMap<>();

    ClusterMetrics(PrometheusMeterRegistry registry) {
        this.registry = registry;
        restarts = registry.counter("warrener.pod.restarts");
        // A rate misses the count that a series starts with, and a repair may well be the only one.
        CHILDREN.forEach(this::repairs);
        MultiCollector collector = this::collect;
        registry.getPrometheusRegistry().register(collector);
    }

    void passStarted(Ref cluster) {
        row(cluster).passes++;
    }

    void did(Action action) {
        if (action instanceof Action.Restart) {
            restarts.increment();
        } else if (action instanceof Action.Propose propose && propose.repair()) {
            repairs(action.target().kind()).increment();
        }
    }

    void show(Ref cluster, ClusterGauges figures) {
        row(cluster).figures = figures;
    }

    void show(Ref cluster, ClusterStatus status) {
        Row row = row(cluster);
        row.hasStatus = true;
        row.trueConditions.clear();
        Stream.of(Shown.values()).filter(type -> isTrue(status, type)).forEach(row.trueConditions::add);
        row.refusalsByReason = Map.copyOf(status.refusals().stream().collect(groupingBy(Refusal::reason, counting())));
    }

    void remove(Ref cluster) {
        rows.remove(cluster);
    }

    private Row row(Ref cluster) {
        return rows.computeIfAbsent(cluster, Row::new);
    }

    private Counter repairs(Kind kind) {
        return registry.counter("warrener.repairs", "kind", kind.name());
    }

    private MetricSnapshots collect() {
        CounterSnapshot.Builder passes = CounterSnapshot.builder().name("warrener_cluster_reconciles");
        for (Row row : rows.values()) {
            passes.dataPoint(CounterDataPointSnapshot.builder()
                    .value((double) row.passes)
                    .labels(row.labels)
                    .build());
        }
        return MetricSnapshots.of(
                passes.build(),
                gauge("warrener_cluster_condition", Row::conditions),
                gauge("warrener_cluster_refusals", Row::refusals),
                gauge("warrener_cluster_fights", Row::fights),
                gauge("warrener_cluster_outdated_pods", Row::outdatedPods));
    }

    private GaugeSnapshot gauge(String name, Function<Row, Stream<GaugeDataPointSnapshot>> points) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name);
        rows.values().stream().flatMap(points).forEach(gauge::dataPoint);
        return gauge.build();
    }

    private static boolean isTrue(ClusterStatus status, Shown type) {
        return status.conditions().stream()
                .anyMatch(condition ->
                        condition.type().equals(type.name()) && condition.status() == Condition.Status.True);
    }
}
