package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The meters of one pipeline, all labelled with its controller's name. */
public final class PipelineMetrics {
    enum Result {
        SUCCESS,
        ERROR,
        TIMEOUT
    }

    private static final Duration[] BUCKETS = Stream.of(5, 25, 100, 250, 1_000, 5_000, 30_000, 120_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final String controller;
    private final Map<Result, Counter> results = new EnumMap<>(Result.class);
    private final Counter coalesced;
    private final Timer wait;
    private final Timer duration;
    private final AtomicInteger depth = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();

    public PipelineMetrics(MeterRegistry registry, String controller) {
        this.registry = registry;
        this.controller = controller;
        for (Result result : Result.values()) {
            String label = result.name().toLowerCase(Locale.ROOT);
            results.put(result, registry.counter("warrener.reconciles", "controller", controller, "result", label));
        }
        coalesced = registry.counter("warrener.events.coalesced", "controller", controller);
        wait = histogram("warrener.queue.wait");
        duration = histogram("warrener.reconcile.duration");
        gauge("warrener.queue.depth", depth);
        gauge("warrener.reconciles.running", running);
    }

    /** Counts an event that was dropped as irrelevant before it reached the pipeline. */
    public void filtered(String kind) {
        received(kind);
        countKind("warrener.events.filtered", kind);
    }

    void received(String kind) {
        countKind("warrener.events.received", kind);
    }

    void queued() {
        depth.incrementAndGet();
    }

    void coalesced() {
        coalesced.increment();
    }

    void started(Triggers triggers, long waitedMillis) {
        running.incrementAndGet();
        depth.decrementAndGet();
        wait.record(waitedMillis, MILLISECONDS);
        triggers.kinds().forEach(kind -> countKind("warrener.reconcile.triggers", kind));
    }

    void ended(Result result, long tookMillis) {
        requireNonNull(results.get(result)).increment();
        duration.record(tookMillis, MILLISECONDS);
        running.decrementAndGet();
    }

    private void countKind(String name, String kind) {
        registry.counter(name, "controller", controller, "kind", kind).increment();
    }

    private Timer histogram(String name) {
        return Timer.builder(name)
                .tag("controller", controller)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    private void gauge(String name, AtomicInteger value) {
        Gauge.builder(name, value::get).tag("controller", controller).register(registry);
    }
}
