package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.kube.Failures;
import io.reactivex.rxjava3.core.Completable;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads where the queues have their members. It replaces the reading from that time, which is the epoch if there is none. */
public record ReadPlacement(PlacementReading.Scope scope, Instant replaces, BrokerPod via) implements BrokerTask {
    private static final Logger LOG = LoggerFactory.getLogger(ReadPlacement.class);

    /** The reading that an attempt to read or to change the placement leaves behind. */
    static PlacementReading resultOf(
            BrokerPod via,
            PlacementReading.Scope scope,
            Instant at,
            @Nullable Placement placement,
            @Nullable Throwable error) {
        Optional<String> failure = Optional.ofNullable(error).map(Failures::cause);
        failure.ifPresent(cause -> LOG.warn("{}: the members of the queues will be read again: {}", via.ref(), cause));
        return new PlacementReading(scope, at, Optional.ofNullable(placement), failure);
    }

    @Override
    public String id() {
        return "placement " + scope + replaces;
    }

    @Override
    public String label() {
        return "TakeInventory";
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        if (state.placements()
                .reading(scope.purpose())
                .filter(this::isOvertakenBy)
                .isPresent()) {
            return Completable.complete();
        }
        return brokers.shell(via)
                .placement(scope.nodes(), scope.purpose())
                .doOnEvent((placement, error) ->
                        state.placements().setPlacement(resultOf(via, scope, brokers.now(), placement, error)))
                .ignoreElement()
                .onErrorComplete();
    }

    /**
     * Whether another reading has come in while this task was queued. Reading again would keep the moves that follow
     * from that one waiting until they are too old, and with a slow broker that would repeat for ever.
     */
    public boolean isOvertakenBy(PlacementReading latest) {
        return latest.scope().equals(scope) && !latest.at().equals(replaces);
    }
}
