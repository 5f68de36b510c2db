package dev.warrener.cluster.teardown;

import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import io.reactivex.rxjava3.core.Completable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Annotates the namespace, if it is being deleted. Kubernetes deletes its pods first, and comes back for the rest only
 * after half their grace period, at its next resync, or when the namespace changes.
 */
public record NudgeNamespace(String namespace) implements BrokerTask {
    private static final Logger LOG = LoggerFactory.getLogger(NudgeNamespace.class);

    @Override
    public String id() {
        return "nudge";
    }

    /** It only saves some minutes, so an operator that lacks the right does without. */
    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put("warrener.dev/brokers-stopped-at", brokers.now().toString());
        return brokers.context()
                .api()
                .read(Kind.NAMESPACE.ref("", namespace))
                .mapOptional(found -> found.filter(object -> object.meta().deleting()))
                .flatMapSingle(terminating -> brokers.context().writer().patch(terminating, patch))
                .ignoreElement()
                .doOnError(error -> LOG.debug("Namespace {} was not annotated: {}", namespace, Failures.cause(error)))
                .onErrorComplete();
    }
}
