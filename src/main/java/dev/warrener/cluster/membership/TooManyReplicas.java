package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.NodesInUse;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;

/**
 * Brings back a StatefulSet that somebody has scaled past the limit. Pods that have never started go all at once. The
 * nodes that remain then leave one at a time, as in any scale down.
 */
public final class TooManyReplicas {
    private TooManyReplicas() {}

    public static boolean isCaseOf(Pods pods) {
        return pods.wanted() > ClusterSpec.MAX_REPLICAS;
    }

    public static Size plan(Snapshot snapshot, ClusterModel model, Pods pods) {
        int kept = Math.min(pods.wanted(), Math.max(model.replicas(), NodesInUse.count(snapshot)));
        String message =
                "StatefulSet %s has %d replicas, and the operator looks after at most %d nodes. Take the nodes beyond"
                        + " that out of the cluster, if any has joined, and scale the StatefulSet down yourself";
        return Size.of(kept, true)
                .and(StepResult.waitFor(StatusReason.stall(
                        "TooManyReplicas",
                        message.formatted(pods.statefulSet().name(), pods.wanted(), ClusterSpec.MAX_REPLICAS))));
    }
}
