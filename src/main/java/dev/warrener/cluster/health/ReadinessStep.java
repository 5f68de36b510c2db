package dev.warrener.cluster.health;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.validate.SecretChecks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.Set;
import java.util.stream.IntStream;

/**
 * Says which pod the cluster is waiting for, and why if that is known. The words stay the same while a pod goes through
 * its ordinary stages, so that replacing it does not cost a status write for each.
 */
public final class ReadinessStep {
    private static final int MOST_NAMED = 5;

    private ReadinessStep() {}

    public static void explainMissingSecret(Draft draft, ClusterModel model, Pods pods) {
        if (!model.secretsStoreVolumes().isEmpty()
                && !pods.allReady()
                && SecretChecks.isAwaited(model, draft.inquiry())) {
            draft.waits.add(new StatusReason(
                    "AwaitingSecret",
                    "Secret %s does not exist yet. A CSI driver is expected to make it when a pod mounts its volume"
                            .formatted(model.userSecret().orElseThrow().name())));
        }
    }

    public static void explain(Draft draft, Pods pods, BrokerView census) {
        PodFailures.first(draft, pods).ifPresent(cause -> draft.waits.add(0, cause));
        ProbeFailures.first(draft, pods, census).ifPresent(cause -> draft.waits.add(0, cause));
        if (pods.allReady()) {
            if (pods.revision().isEmpty() && pods.wanted() > 0) {
                draft.waits.add(new StatusReason(
                        "AwaitingStatefulSet", "Kubernetes has not yet taken in the StatefulSet's latest change"));
            }
            if (draft.waits.isEmpty()
                    && !pods.owned().isEmpty()
                    && census.current().isEmpty()) {
                draft.waits.add(new StatusReason("CheckingBrokers", "Waiting for the brokers to say how they are"));
            }
            return;
        }

        Set<String> ready = pods.ready().stream().map(BrokerPod::name).collect(toSet());
        String awaited = IntStream.range(0, pods.wanted())
                .mapToObj(draft.snapshot().names()::pod)
                .filter(name -> !ready.contains(name))
                .limit(MOST_NAMED)
                .collect(joining(", "));
        draft.waits.add(
                awaited.isEmpty()
                        ? new StatusReason("PodsStopping", "Waiting for pods to stop")
                        : new StatusReason("PodsNotReady", "Waiting for " + awaited + " to become ready"));
    }
}
