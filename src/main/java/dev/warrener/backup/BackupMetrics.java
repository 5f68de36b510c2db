package dev.warrener.backup;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.warrener.backup.plan.Backup;
import dev.warrener.kube.Ref;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** The metrics of backups. They are made from the stored statuses at each scrape, so a new leader has them at once. */
final class BackupMetrics {
    private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();

    private BackupMetrics() {}

    /** Only the leader has these series. */
    static void register(
            PrometheusMeterRegistry registry, BackupCaches caches, Clock clock, BooleanSupplier isLeading) {
        MultiCollector collector = () ->
                isLeading.getAsBoolean() ? new BackupMetrics().collect(caches, clock.instant()) : MetricSnapshots.of();
        registry.getPrometheusRegistry().register(collector);
    }

    private MetricSnapshots collect(BackupCaches caches, Instant now) {
        caches.backups()
                .filter(backup -> backup.completedAt().isPresent() && caches.isOurs(backup.cluster()))
                .sorted(Backup.OLDEST_FIRST.reversed())
                .collect(groupingBy(backup -> labels(
                        backup.cluster(), backup.schedule().map(Ref::name).orElse(""))))
                .forEach(this::addSeries);
        caches.schedules()
                .filter(schedule -> caches.isOurs(schedule.cluster()))
                .forEach(schedule -> add(
                        "overdue_seconds",
                        labels(schedule.cluster(), schedule.object().name()),
                        schedule.overdue(now).toSeconds()));
        return MetricSnapshots.of(
                gauges.values().stream().map(GaugeSnapshot.Builder::build).toArray(GaugeSnapshot[]::new));
    }

    private void addSeries(Labels labels, List<Backup> newestFirst) {
        add("last_failed", labels, newestFirst.get(0).hasFailed() ? 1 : 0);
        newestFirst.stream().filter(Backup::isProved).findFirst().ifPresent(proved -> {
            add(
                    "last_success_timestamp_seconds",
                    labels,
                    proved.completedAt().orElseThrow().getEpochSecond());
            add("size_bytes", labels, requireNonNullElse(proved.status().sizeBytes(), 0L));
            add("stopped_seconds", labels, requireNonNullElse(proved.status().stoppedSeconds(), 0));
        });
    }

    private static Labels labels(Ref cluster, String schedule) {
        return Labels.of(
                "cluster_namespace", cluster.namespace(), "cluster_name", cluster.name(), "schedule", schedule);
    }

    private void add(String name, Labels labels, long value) {
        gauges.computeIfAbsent(name, unused -> GaugeSnapshot.builder().name("warrener_backup_" + name))
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value((double) value)
                        .build());
    }
}
