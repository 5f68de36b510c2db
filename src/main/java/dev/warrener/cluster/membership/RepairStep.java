package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.StepResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Repairs what the brokers show to be wrong, whatever the cluster's annotations say of how it came about. */
public final class RepairStep {

    /** Takes what {@link RejoinStep} has returned, to leave the nodes alone that are being rejoined. */
    public static StepResult plan(RunningCluster cluster, Operation operation, StepResult rejoin) {
        StepResult members = operation == Operation.NONE ? repairMembers(cluster) : StepResult.NONE;
        return cluster.statuses().isEmpty()
                ? StepResult.NONE
                : reopenNodes(cluster, rejoin).and(members);
    }

    /** Refills and reseats the members that lack their logs. */
    private static StepResult repairMembers(RunningCluster cluster) {
        Optional<Placement> placement =
                cluster.statuses().map(NodeStatuses::logs).flatMap(LogCheck::found);
        boolean repairable = placement.isPresent()
                && !MemberMoves.fill(placement.get(), List.of()).moves().isEmpty();
        List<BrokerPod> pods = cluster.pods().owned();
        return repairable && cluster.pods().allReady() && !pods.isEmpty()
                ? MemberChanges.fill(cluster.snapshot(), pods.get(0), List.of()).result()
                : StepResult.NONE;
    }

    /** A pod may be unready only because the operator left its node closed, or has lowered the size hint since it booted. */
    private static StepResult reopenNodes(RunningCluster cluster, StepResult rejoin) {
        int hint = ScalingStep.sizeHint(cluster.snapshot(), cluster.model(), Optional.of(cluster.pods()));
        // A rejoin closes its nodes itself, and that must not be undone halfway.
        Predicate<BrokerPod> isRejoining = pod -> rejoin.tasks().stream()
                .anyMatch(task -> task instanceof NodeTask.RejoinNode other
                        && other.closes().contains(pod));
        return StepResult.all(cluster.polled().stream()
                .filter(pod -> hint > 0 && !pod.ready() && !LeavingNode.isOf(cluster.object(), pod.ordinal()))
                .filter(isRejoining.negate())
                .map(pod ->
                        new NodeTask.ReopenNode(pod, hint, cluster.report(pod).isPresent()))
                .filter(reopen -> reopen.booted() || cluster.snapshot().hasFormed())
                .map(StepResult::run));
    }
}
