package dev.warrener.topology.reconcile;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.cache.Cache;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.VaultClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** What every pass is built from. */
public record Dependencies(
        ControllerContext context,
        Events events,
        ManagementClient client,
        BrokerResolver resolver,
        VaultClient vault,
        Cache users,
        Cache superStreams,
        Duration syncPeriod) {
    public MemoryBudget budget() {
        return context.api().budget();
    }

    public Instant now() {
        return context.clock().instant();
    }

    /** How long a resource stays Ready while its broker cannot be read, so that a restart does not flip them all. */
    public Duration grace() {
        return Collections.min(List.of(syncPeriod, Duration.ofMinutes(1)));
    }

    /** For what is rare: a rate misses the count that a series starts with. */
    public void startAtZero(String name, String... tags) {
        context.metrics().counter("warrener.topology." + name, tags);
    }

    public void count(String name, String... tags) {
        context.metrics().counter("warrener.topology." + name, tags).increment();
    }
}
