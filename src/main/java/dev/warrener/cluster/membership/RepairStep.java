package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.StepResult;
import java.util.List;
import java.util.Optional;

/** Repairs what the brokers show to be wrong, whatever the cluster's annotations say of how it came about. */
public final class RepairStep {
    private RepairStep() {}

    /** @param rejoin what {@link RejoinStep} has returned */
    public static StepResult plan(RunningCluster cluster, Operation operation, StepResult rejoin) {
        return cluster.statuses()
                .map(statuses -> reopenNodes(cluster, statuses, rejoin)
                        .and(operation == Operation.NONE ? repairMembers(cluster, statuses) : StepResult.NONE))
                .orElse(StepResult.NONE);
    }

    /** Refills and reseats the members that lack their logs. */
    private static StepResult repairMembers(RunningCluster cluster, NodeStatuses statuses) {
        boolean repairable = statuses.logs()
                .found()
                .filter(placement ->
                        !MemberMoves.fill(placement, List.of()).moves().isEmpty())
                .isPresent();
        List<BrokerPod> pods = cluster.pods().owned();
        return repairable && cluster.pods().allReady() && !pods.isEmpty()
                ? MemberChanges.fill(cluster.snapshot(), pods.get(0), List.of()).result()
                : StepResult.NONE;
    }

    /** A pod may be unready only because the operator left its node closed, or has lowered the size hint since it booted. */
    private static StepResult reopenNodes(RunningCluster cluster, NodeStatuses statuses, StepResult rejoin) {
        int hint = ScalingStep.sizeHint(cluster.snapshot(), cluster.model(), Optional.of(cluster.pods()));
        return StepResult.all(cluster.polled().stream()
                .filter(pod -> hint > 0 && !pod.ready() && !LeavingNode.isOf(cluster.object(), pod.ordinal()))
                // A rejoin closes its nodes itself, and that must not be undone halfway.
                .filter(pod -> rejoin.tasks().stream()
                        .noneMatch(task -> task instanceof NodeTask.RejoinNode other
                                && other.closes().contains(pod)))
                .map(pod -> new NodeTask.ReopenNode(
                        pod, hint, statuses.runningReport(pod).isPresent()))
                .filter(reopen -> reopen.booted() || cluster.snapshot().hasFormed())
                .map(StepResult::run));
    }
}
