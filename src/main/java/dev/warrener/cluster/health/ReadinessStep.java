package dev.warrener.cluster.health;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.SecretChecks;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says which pod the cluster is waiting for, and why if that is known. The words stay the same while a pod goes through
 * its ordinary stages, so that replacing it does not cost a status write for each.
 */
public final class ReadinessStep {
    private static final int MOST_NAMED = 5;

    /** Is told whether an earlier step waits for something. If none does, an unanswered poll is the reason. */
    public static StepResult plan(RunningCluster cluster, boolean isWaiting) {
        Pods pods = cluster.pods();
        StepResult result =
                missingSecret(cluster).and(PodFailures.first(cluster.snapshot(), pods), ProbeFailures.first(cluster));
        if (!pods.allReady()) {
            String awaited = String.join(", ", awaitedPods(cluster));
            StepResult starting =
                    StepResult.waitFor(StoredStatus.PODS_NOT_READY, "Waiting for " + awaited + " to become ready");
            return result.and(
                    awaited.isEmpty() ? StepResult.waitFor("PodsStopping", "Waiting for pods to stop") : starting);
        }
        if (pods.revision().isEmpty() && pods.wanted() > 0) {
            return result.and(StepResult.waitFor(
                    "AwaitingStatefulSet", "Kubernetes has not yet taken in the StatefulSet's latest change"));
        }
        boolean isUnchecked = !pods.owned().isEmpty() && cluster.statuses().isEmpty();
        boolean awaitsOnlyBrokers = isUnchecked && !isWaiting && result.waits().isEmpty();
        return result.and(StepResult.waitFor("CheckingBrokers", "Waiting for the brokers to say how they are")
                .onlyIf(awaitsOnlyBrokers));
    }

    /** The first few of the wanted pods that are not ready. */
    static List<String> awaitedPods(RunningCluster cluster) {
        if (cluster.pods().allReady()) {
            return List.of();
        }
        Set<String> ready = cluster.pods().ready().stream().map(BrokerPod::name).collect(toSet());
        Stream<String> wanted = IntStream.range(0, cluster.pods().wanted()).mapToObj(cluster.names()::pod);
        return wanted.filter(not(ready::contains)).limit(MOST_NAMED).toList();
    }

    private static StepResult missingSecret(RunningCluster cluster) {
        ClusterModel model = cluster.model();
        if (model.secretsStoreVolumes().isEmpty()
                || cluster.pods().allReady()
                || !SecretChecks.isAwaited(model, cluster.snapshot())) {
            return StepResult.NONE;
        }
        String name = model.userSecret().orElseThrow().name();
        String message =
                "Secret %s does not exist yet. A CSI driver is expected to make it when a pod mounts its volume";
        return StepResult.waitFor("AwaitingSecret", message.formatted(name));
    }
}
