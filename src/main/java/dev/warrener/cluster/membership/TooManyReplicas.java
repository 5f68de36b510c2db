package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.NodesInUse;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.rollout.RolloutSlot;
import dev.warrener.cluster.step.StatusReason;


/**
 * Brings back a StatefulSet that somebody has scaled past the limit. Pods that have never started go all at once. The
 * nodes that remain then leave one at a time, as in any scale down.
 */
public final class TooManyReplicas {
    private TooManyReplicas() {}

    public static boolean isCaseOf(Pods pods) {
        return pods.wanted() > ClusterSpec.MAX_REPLICAS;
    }

    /** How many replicas the StatefulSet keeps for now. */
    public static int plan(Draft draft, ClusterModel model, Pods pods) {
        int kept = Math.min(pods.wanted(), Math.max(model.replicas(), NodesInUse.count(draft.snapshot())));
        draft.turn = RolloutSlot.NOT_NEEDED;
        draft.waits.add(StatusReason.stall(
                "TooManyReplicas",
                ("StatefulSet %s has %d replicas, and the operator looks after at most %d nodes. Take the nodes beyond"
                                + " that out of the cluster, if any has joined, and scale the StatefulSet down yourself")
                        .formatted(pods.statefulSet().name(), pods.wanted(), ClusterSpec.MAX_REPLICAS)));
        return kept;
    }
}
