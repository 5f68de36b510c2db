package dev.warrener.topology.reconcile;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.VaultClient;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.schedule.BrokerScheduler;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The long-lived services that every reconcile uses. */
public record Dependencies(
        ControllerContext context,
        Events events,
        ManagementClient client,
        BrokerResolver resolver,
        VaultClient vault,
        BrokerScheduler scheduler,
        Duration syncPeriod) {
    public Instant now() {
        return context.clock().instant();
    }

    /** How long a resource stays Ready while its broker cannot be read, so that a restart does not flip them all. */
    public Duration grace() {
        return Collections.min(List.of(syncPeriod, Duration.ofMinutes(1)));
    }

    public Counter counter(String name, String... tags) {
        return context.metrics().counter("warrener.topology." + name, tags);
    }

    public Counter repairs(TopologyKind<?> kind) {
        return counter("drift.repairs", "kind", kind.kind().name());
    }

    /** A topology resource from the cache. There is none while its kind is off. */
    public Optional<KubeObject> cached(Ref ref) {
        return context.informers().cachesOf(ref.kind()).findFirst().flatMap(cache -> cache.get(ref));
    }
}
