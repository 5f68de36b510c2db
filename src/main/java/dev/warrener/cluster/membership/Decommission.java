package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.health.HealthStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.KubeObject;

import dev.warrener.cluster.membership.ScalingStep.Decision;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Takes nodes out of the cluster, one at a time and highest ordinal first: their members are moved off, the cluster is
 * marked, the node is reset, and only then does its pod go. Nothing is moved unless every one of them can leave.
 */
final class Decommission {
    private static final int UID_PREFIX = 8;
    private static final String BY_HAND = "remove a node. Set the replicas back, or move its members away, stop it and"
            + " run rabbitmqctl forget_cluster_node yourself";

    private final Draft draft;
    private final ClusterModel model;
    private final Pods pods;
    private final BrokerView census;
    private final KubeObject cluster;
    private final Names names;

    Decommission(Draft draft, ClusterModel model, Pods pods, BrokerView census) {
        this.draft = draft;
        this.model = model;
        this.pods = pods;
        this.census = census;
        this.cluster = draft.snapshot().cluster();
        this.names = model.names();
    }

    Decision takeOut(int ordinal) {
        List<String> leaving = IntStream.iterate(ordinal, next -> next >= model.replicas(), next -> next - 1)
                .mapToObj(names::node)
                .toList();
        Optional<BrokerPod> via = witnessBelow(ordinal);
        Optional<PlacementReading> reading = via.flatMap(peer -> MemberChanges.of(draft, peer, leaving, Placement.Purpose.LEAVING));
        // With nobody to ask, whatever brings a node back must not be held up.
        Decision decision = reading.map(found -> takeOut(ordinal, via.orElseThrow(), found))
                .orElseGet(() -> new Decision(neverStarted() ? ordinal : ordinal + 1, via.isPresent()));
        draft.waits.add(progress(ordinal));
        return decision;
    }

    /** A reset node joins again if its container restarts before its pod goes. */
    void confirmGone(int ordinal) {
        String node = names.node(ordinal);
        draft.waits.add(progress(ordinal));
        if (pods.all().stream().anyMatch(pod -> pod.name().equals(names.pod(ordinal)))) {
            return;
        }
        if (neverStarted()) {
            draft.step(LeavingNode.end(cluster, "no node runs that could list " + node));
        }
        witnessBelow(ordinal)
                .ifPresent(via -> MemberChanges.of(draft, via, List.of(node), Placement.Purpose.LEAVING)
                        .ifPresent(reading -> forgetIfListed(node, via, reading)));
    }

    private Decision takeOut(int ordinal, BrokerPod via, PlacementReading reading) {
        boolean marked = LeavingNode.isOf(cluster, ordinal);
        Decision notYet = new Decision(ordinal + 1, true);
        Decision heldUp = new Decision(ordinal + 1, marked);
        String node = names.node(ordinal);
        Optional<BrokerPod> pod = pods.owned(names.pod(ordinal)).filter(found -> found.running() && !found.stopping());
        Placement placement = reading.placement().orElseThrow();
        boolean member = placement.members().contains(node);

        // Under another name, a member would pass for a node that never joined.
        Optional<StatusReason> misnamed = NodeNames.objection(names, placement.members(), names.pod(ordinal), BY_HAND);
        if (misnamed.isPresent()) {
            draft.waits.add(misnamed.get());
            return heldUp;
        }
        if (pod.filter(running -> mayBeOnItsOwn(running, via, member)).isPresent()) {
            return census.current().isPresent() ? heldUp : notYet;
        }
        if (!member && !placement.hasQueueOn(node)) {
            // It may yet join before its pod has gone, and only the mark makes us look again then.
            if (!marked) {
                draft.step(LeavingNode.begin(cluster, ordinal, node + " is no member and can go"));
            }
            return marked && MemberChanges.isFresh(draft, reading) ? new Decision(ordinal, true) : notYet;
        }

        MemberMoves.Decision moves = obstacle(placement)
                .map(MemberMoves.Decision::blockedBy)
                .orElseGet(() -> MemberMoves.vacate(placement, node, staying()));
        moves.obstacle().ifPresent(draft.waits::add);
        // A drained node's members are stopped, so they could not hand anything over.
        if (marked && !moves.isDone() && pod.isPresent()) {
            putBack(pod.get());
            return notYet;
        }
        // The metadata store needs its majority too, and a node that is down could be neither reset nor given members.
        boolean othersReady = IntStream.range(0, ordinal)
                .filter(other ->
                        other < model.replicas() || placement.members().contains(names.node(other)))
                .allMatch(other ->
                        pods.owned(names.pod(other)).filter(BrokerPod::ready).isPresent());
        if (moves.isBlocked() || !othersReady || pod.isEmpty()) {
            return new Decision(ordinal + 1, false);
        }
        if (!moves.isDone()) {
            PendingBackfill.expectVacated(draft, pods, ordinal);
            MemberChanges.act(draft, new BrokerTask.MoveMembers(reading, via, moves.moves()));
        } else if (marked) {
            MemberChanges.act(draft, new BrokerTask.RemoveNode(reading, via, pod.get(), node, isLossAccepted()));
        } else {
            draft.step(LeavingNode.begin(cluster, ordinal, node + " holds nothing and can leave"));
        }
        return notYet;
    }

    /** What keeps any of the leaving nodes from leaving. Mostly a person must act. */
    private Optional<StatusReason> obstacle(Placement placement) {
        return MemberMoves.lastCopy(placement)
                .or(() -> placement.outside().stream()
                        .filter(held -> !held.isEmpty() && !isLossAccepted())
                        .findFirst()
                        .map(this::wouldLose))
                .or(() -> census.declined(BY_HAND));
    }

    /** Counts are left out, since each change of one would be a write of the status. */
    private StatusReason wouldLose(Placement.Outside held) {
        if (!held.counted() && pods.ready().stream().noneMatch(pod -> pod.isNode(held.node()))) {
            return new StatusReason("ScalingDown", "Waiting for " + held.node() + " to start and say what it holds");
        }
        String what = !held.counted()
                ? "cannot tell whether it holds delayed or retained messages"
                : held.delayed() > 0 ? "holds messages in a delayed-message exchange" : "holds retained MQTT messages";
        return StatusReason.stall(
                MemberMoves.BLOCKED,
                "%s %s, and no other node has a copy. Set the replicas back, or accept their loss by setting the annotation %s to %s"
                        .formatted(held.node(), what, Annotations.ACCEPT_LOSS, acceptance()));
    }

    private boolean isLossAccepted() {
        return cluster.meta().annotation(Annotations.ACCEPT_LOSS).map(String::strip).equals(Optional.of(acceptance()));
    }

    /** Of this cluster and this edit, so that an annotation that is left over or copied accepts nothing. */
    private String acceptance() {
        String uid = cluster.meta().uid();
        return uid.substring(0, Math.min(UID_PREFIX, uid.length())) + "-"
                + cluster.meta().generation();
    }

    /** It was reset, so it holds nothing unless clients reached it in that moment. */
    private void forgetIfListed(String node, BrokerPod via, PlacementReading reading) {
        Placement placement = reading.placement().orElseThrow();
        if (!placement.members().contains(node)) {
            draft.step(LeavingNode.end(cluster, node + " has left"));
        } else if (placement.hasQueueOn(node)) {
            draft.waits.add(StatusReason.stall(
                    MemberMoves.BLOCKED,
                    "%s has no pod, but is a member and has queues. Scale up to bring it back, and then down again"
                            .formatted(node)));
        } else {
            MemberChanges.act(draft, new BrokerTask.ForgetNode(reading, via, node));
        }
    }

    /**
     * The cluster's inventory does not show what a node holds outside it. So a node that is starting is given time to
     * join, and one that runs by itself is left to {@link HealthStep}, which rejoins it or says why not.
     */
    private boolean mayBeOnItsOwn(BrokerPod pod, BrokerPod via, boolean listed) {
        int ordinal = names.ordinalOf(pod.name()).orElseThrow();
        // A node that is being reset, or that has never held anything, need not be able to answer.
        boolean mayBeSilent =
                !pod.ready() && (LeavingNode.isOf(cluster, ordinal) || PendingBackfill.isStillEmpty(draft.snapshot(), pod));
        if (!pod.ready() && !mayBeSilent) {
            census.askUnreadyThroughExec();
        }
        Optional<NodeStatuses> statuses = census.current()
                .filter(found -> census.asks(pod) && found.whyDropped().isEmpty());
        if (statuses.isEmpty()) {
            return true;
        }
        if (!mayBeSilent && !statuses.get().reports().containsKey(pod.name())) {
            draft.waits.add(new StatusReason(
                    "ScalingDown", "Waiting for the broker of " + pod.name() + " to say which cluster it is in"));
            return true;
        }
        return statuses.get()
                .runningReport(pod)
                .filter(report -> !listed || report.members().stream().noneMatch(via::isNode))
                .isPresent();
    }

    /** Something was put on the node between the last look and its drain. */
    private void putBack(BrokerPod pod) {
        BrokerTask revive = new BrokerTask.ReviveNode(pod);
        draft.tasks.add(revive);
        if (draft.snapshot().memory().brokers().isDone(revive)) {
            draft.step(LeavingNode.end(cluster, pod.name() + " cannot leave after all"));
        }
    }

    private List<String> staying() {
        return IntStream.range(0, model.replicas()).mapToObj(names::node).toList();
    }

    private StatusReason progress(int ordinal) {
        return new StatusReason("ScalingDown", "Scaling down: removing " + names.pod(ordinal));
    }

    /** A mistyped count must be correctable even if it has kept every node from starting, so that none can be asked. */
    private boolean neverStarted() {
        return !ScalingStep.hasFormed(cluster)
                && !UsedClaims.mayHoldData(draft.snapshot(), pods)
                && pods.all().stream().noneMatch(BrokerPod::running);
    }

    /** A node whose view is the cluster's. One that is not ready, or has lost its volume, may be on its own. */
    private Optional<BrokerPod> witnessBelow(int ordinal) {
        return pods.owned().stream()
                .filter(pod -> pod.running()
                        && !pod.stopping()
                        && names.ordinalOf(pod.name()).orElseThrow() < ordinal)
                .filter(pod -> !ScalingStep.hasFormed(cluster) || (pod.ready() && isInTheCluster(pod)))
                .findFirst();
    }

    /** A node that came back empty is, once it lists others and those are not a cluster of their own. */
    private boolean isInTheCluster(BrokerPod pod) {
        return !PendingBackfill.isStillEmpty(draft.snapshot(), pod)
                || census.current()
                        .filter(statuses -> !new SplitBrain(draft.snapshot(), pods, statuses)
                                .all()
                                .contains(pod))
                        .flatMap(statuses -> statuses.runningReport(pod))
                        .filter(report -> report.members().size() > 1)
                        .isPresent();
    }
}
