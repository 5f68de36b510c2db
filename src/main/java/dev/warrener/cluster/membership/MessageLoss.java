package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.kube.Meta;
import java.util.Optional;

/** Keeps a node from leaving while it holds messages outside queues, unless the user has accepted their loss. */
record MessageLoss(RunningCluster cluster) {

    Optional<StatusReason> objection(Placement placement) {
        return placement.outside().stream()
                .filter(held -> !held.isEmpty() && !isAccepted())
                .findFirst()
                .map(this::explain);
    }

    boolean isAccepted() {
        Optional<String> given = cluster.snapshot().annotation(Annotations.ACCEPT_LOSS);
        return given.map(String::strip).equals(Optional.of(acceptance()));
    }

    /** The message has no counts, since each change of one would be a write of the status. */
    private StatusReason explain(Placement.Outside held) {
        if (!held.counted() && cluster.pods().ready().stream().noneMatch(pod -> pod.isNode(held.node()))) {
            return new StatusReason(
                    StatusReasons.SCALING_DOWN, "Waiting for " + held.node() + " to start and say what it holds");
        }
        String counted =
                held.delayed() > 0 ? "holds messages in a delayed-message exchange" : "holds retained MQTT messages";
        String what = held.counted() ? counted : "cannot tell whether it holds delayed or retained messages";
        String message = held.node() + " " + what + ", and no other node has a copy. Set the replicas back,"
                + " or accept their loss by setting the annotation " + Annotations.ACCEPT_LOSS + " to " + acceptance();
        return StatusReason.stall(StatusReasons.SCALE_DOWN_BLOCKED, message);
    }

    /** The value names this cluster and this edit, so that an annotation that is left over or copied accepts nothing. */
    private String acceptance() {
        Meta meta = cluster.object().meta();
        return Meta.shortUid(meta.uid()) + "-" + meta.generation();
    }
}
