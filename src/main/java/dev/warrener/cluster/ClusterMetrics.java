package dev.warrener.cluster;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.plan.Plan;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.rollout.RolloutState;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Effect;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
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
    private static final List<ConditionType> SHOWN = List.of(
            ConditionType.Ready, ConditionType.Stalled, ConditionType.RestartPending, ConditionType.BrokersHealthy);

    private static final class Row {
        final Labels labels;
        final Set<ConditionType> trueConditions = EnumSet.noneOf(ConditionType.class);
        boolean hasStatus;
        long reconciles;
        Map<String, Long> refusalsByReason = Map.of();
        long fights;
        RolloutState rollout = RolloutState.UNKNOWN;

        Row(Ref cluster) {
            labels = Labels.of("cluster_namespace", cluster.namespace(), "cluster_name", cluster.name());
        }

        Stream<GaugeDataPointSnapshot> conditions() {
            return SHOWN.stream()
                    .filter(type -> hasStatus)
                    .map(type -> point(trueConditions.contains(type) ? 1 : 0, labels.add("type", type.name())));
        }

        Stream<GaugeDataPointSnapshot> refusals() {
            return refusalsByReason.entrySet().stream()
                    .map(refused -> point(refused.getValue(), labels.add("reason", refused.getKey())));
        }

        Stream<GaugeDataPointSnapshot> fights() {
            return fights == 0 ? Stream.empty() : Stream.of(point((double) fights, labels));
        }

        Stream<GaugeDataPointSnapshot> outdatedPods() {
            String state = rollout.phase().name().toLowerCase(Locale.ROOT);
            return rollout.outdated() == 0
                    ? Stream.empty()
                    : Stream.of(point(rollout.outdated(), labels.add("state", state)));
        }

        private static GaugeDataPointSnapshot point(double value, Labels labels) {
            return GaugeDataPointSnapshot.builder().value(value).labels(labels).build();
        }
    }

    private final PrometheusMeterRegistry registry;
    private final Counter restarts;
    private final Map<Ref, Row> rows = new HashMap<>();

    ClusterMetrics(PrometheusMeterRegistry registry) {
        this.registry = registry;
        restarts = registry.counter("warrener.pod.restarts");
        // A rate misses the count that a series starts with, and a repair may well be the only one.
        Names.CHILD_KINDS.forEach(this::repairs);
        MultiCollector collector = this::collect;
        registry.getPrometheusRegistry().register(collector);
    }

    void reconcileStarted(Ref cluster) {
        row(cluster).reconciles++;
    }

    void did(Action action) {
        if (action instanceof Action.Restart) {
            restarts.increment();
        } else if (action instanceof Action.Propose propose && propose.repair()) {
            repairs(action.target().kind()).increment();
        }
    }

    /** Takes from the plan what the status cannot give, since there one reason hides the next. */
    void show(Ref cluster, Plan plan) {
        Row row = row(cluster);
        row.rollout = plan.rollout();
        Stream<Effect.Compared> contested =
                plan.result().each(Effect.Compared.class).filter(Effect.Compared::isContested);
        row.fights = contested.map(child -> child.desired().ref()).distinct().count();
    }

    void show(Ref cluster, ClusterStatus status) {
        Row row = row(cluster);
        row.hasStatus = true;
        row.trueConditions.clear();
        SHOWN.stream()
                .filter(type -> type.in(status, Condition.Status.True).isPresent())
                .forEach(row.trueConditions::add);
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
        CounterSnapshot.Builder reconciles = CounterSnapshot.builder().name("warrener_cluster_reconciles");
        for (Row row : rows.values()) {
            var point = CounterDataPointSnapshot.builder().labels(row.labels);
            reconciles.dataPoint(point.value((double) row.reconciles).build());
        }
        return MetricSnapshots.of(
                reconciles.build(),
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
}
