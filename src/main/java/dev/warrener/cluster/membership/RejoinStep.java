package dev.warrener.cluster.membership;

import dev.warrener.broker.BrokerException;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.BrokerProblem;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins a node that is in a cluster of its own to the real one. The task resets nothing that it cannot prove to be empty. */
public final class RejoinStep {
    public static StepResult plan(RunningCluster cluster, SplitBrain split) {
        Stream<BrokerPod> wanted = split.outside().stream()
                .filter(pod -> pod.ordinal() < cluster.pods().wanted());
        StepResult pollSoon = StepResult.of(Effect.Poll.SOON).onlyIf(!split.allJoined());
        return StepResult.all(wanted.map(pod -> rejoin(cluster, split, pod))).and(pollSoon);
    }

    private static StepResult rejoin(RunningCluster cluster, SplitBrain split, BrokerPod pod) {
        Snapshot snapshot = cluster.snapshot();
        List<BrokerPod> companions = split.newCluster(pod).orElse(List.of()).stream()
                .filter(other -> !other.equals(pod))
                .toList();
        if (split.report(pod).members().size() > 1 && companions.isEmpty()) {
            String message =
                    "Split brain: pod %s has formed a separate cluster with other nodes. It may hold data, so it is"
                            + " not reset. Save what you need, then delete the claims and pods of those nodes, one node at a time";
            return BrokerProblem.of(snapshot, StatusReasons.NODE_NOT_JOINED, message.formatted(pod.name()));
        }
        if (companions.stream()
                .anyMatch(other -> other.ordinal() < cluster.pods().wanted() && split.goesBefore(other, pod))) {
            return StepResult.NONE;
        }
        StepResult stored = BackfillStep.expectRejoined(cluster, pod.ordinal());
        String what = "rejoin " + pod.name()
                + ". If it holds nothing, run rabbitmqctl stop_app, reset and join_cluster there";
        Optional<StatusReason> objection = Objections.unknownVersion(snapshot, what);
        if (objection.isPresent()) {
            return stored.and(StepResult.cause(objection.get()));
        }
        BrokerPod via = split.realNode();
        Names names = cluster.names();
        boolean stillEmpty = PendingBackfill.isStillEmpty(snapshot, pod);
        BrokerTask task = new NodeTask.RejoinNode(
                pod, names.node(pod.ordinal()), stillEmpty, companions, via, names.node(via.ordinal()));
        return stored.and(StepResult.run(task), explain(snapshot, pod, task));
    }

    private static StepResult explain(Snapshot snapshot, BrokerPod pod, BrokerTask task) {
        String problem = "Pod " + pod.name() + " is not a member of the cluster" + task.failureSuffix(snapshot);
        return task.failure(snapshot)
                .map(failure -> failure.fault() == BrokerException.Fault.DECLINED
                        ? StepResult.cause(StatusReason.stall(StatusReasons.NODE_NOT_JOINED, problem))
                        : BrokerProblem.of(
                                snapshot,
                                StatusReasons.NODE_NOT_JOINED,
                                problem + ". If that lasts, delete its claim and its pod"))
                .orElseGet(() ->
                        StepResult.cause(new StatusReason(StatusReasons.NODE_NOT_JOINED, problem + "; rejoining it")));
    }
}
