package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.task.BrokerTask;

import java.util.List;
import java.util.Optional;

/** Mends what the brokers show to be amiss, whatever the notes on the cluster say of how it came about. */
public final class RepairStep {
    private RepairStep() {}

    /** Refills and reseats the members that lack their logs. */
    public static void members(Draft draft, Pods pods, BrokerView census, NodeStatuses statuses) {
        boolean mendable = statuses.logs()
                .found()
                .filter(placement ->
                        !MemberMoves.fill(placement, List.of()).moves().isEmpty())
                .isPresent();
        if (mendable && pods.allReady() && !pods.owned().isEmpty()) {
            MemberChanges.fill(draft, census, pods.owned().get(0), List.of());
        }
    }

    /** A pod may be unready only because an operator left its node closed, or has lowered the size hint since it booted. */
    public static void unreadyNodes(Draft draft, ClusterModel model, Pods pods, BrokerView census, NodeStatuses statuses) {
        int hint = ScalingStep.sizeHint(draft.snapshot(), model, Optional.of(pods.statefulSet()));
        boolean formed = ScalingStep.hasFormed(draft.snapshot().cluster());
        for (BrokerPod pod : pods.owned()) {
            int ordinal = model.names().ordinalOf(pod.name()).orElseThrow();
            boolean booted = statuses.runningReport(pod).isPresent();
            boolean stays = hint > 0 && !LeavingNode.isOf(draft.snapshot().cluster(), ordinal);
            if (stays && !pod.ready() && census.asks(pod) && (formed || booted)) {
                BrokerTask task = new BrokerTask.ReopenNode(pod, hint, booted);
                // A rejoin closes its node itself, and that must not be undone halfway.
                if (draft.tasks.stream().noneMatch(other -> isRejoinOf(other, pod))) {
                    draft.tasks.add(task);
                }
            }
        }
    }

    private static boolean isRejoinOf(BrokerTask task, BrokerPod pod) {
        return task instanceof BrokerTask.RejoinNode rejoin && rejoin.closes().contains(pod);
    }
}
