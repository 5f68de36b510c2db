package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Meta;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Takes the node of the highest ordinal out of the cluster, in this order:
 *
 * <ol>
 *   <li>Its members of queues move to the nodes that stay. Nothing moves unless every node that is to leave can.
 *   <li>The cluster is annotated with the {@link LeavingNode}.
 *   <li>The node is drained, reset and forgotten.
 *   <li>The StatefulSet gets one replica fewer.
 *   <li>When the pod has gone and no broker lists the node, the annotation is removed.
 * </ol>
 */
record Decommission(RunningCluster cluster, int ordinal) {
    private static final int UID_PREFIX = 8;
    private static final String SCALING_DOWN = "ScalingDown";
    private static final String BY_HAND = "remove a node. Set the replicas back, or move its members away, stop it and"
            + " run rabbitmqctl forget_cluster_node yourself";

    /** The first four steps. */
    Size plan() {
        List<String> leaving = IntStream.iterate(
                        ordinal, next -> next >= cluster.model().replicas(), next -> next - 1)
                .mapToObj(cluster.names()::node)
                .toList();
        Optional<BrokerPod> via = podToAsk();
        // With no broker to ask, whatever brings a node back must not be held up.
        Size unread = Size.of(neverStarted() ? ordinal : ordinal + 1, via.isPresent());
        if (via.isEmpty()) {
            return unread.and(progress());
        }
        MemberChanges changes = MemberChanges.of(cluster.snapshot(), via.get(), Placement.Purpose.LEAVING, leaving);
        return changes.placement()
                .map(placement -> checkNode(changes, placement))
                .orElse(unread)
                .after(changes.poll())
                .and(progress());
    }

    /** The last step. A reset node joins again if its container restarts before its pod goes. */
    StepResult confirmGone() {
        if (cluster.pods().all().stream()
                .map(BrokerPod::name)
                .anyMatch(cluster.names().pod(ordinal)::equals)) {
            return progress();
        }
        StepResult forgotten = podToAsk()
                .map(via -> MemberChanges.of(cluster.snapshot(), via, Placement.Purpose.LEAVING, List.of(node())))
                .map(changes -> changes.poll()
                        .and(changes.placement()
                                .map(placement -> forgetIfListed(changes, placement))
                                .orElse(StepResult.NONE)))
                .orElse(StepResult.NONE);
        return progress().and(end("no node runs that could list " + node()).onlyIf(neverStarted()), forgotten);
    }

    /**
     * The placement shows neither a node that has another name nor what a node holds outside the cluster. So a node that
     * is starting is given time to join, and one that runs by itself is left to {@link RejoinStep}.
     */
    private Size checkNode(MemberChanges changes, Placement placement) {
        Optional<StatusReason> misnamed =
                Objections.unknownName(cluster.names(), placement.members(), ordinal, BY_HAND);
        if (misnamed.isPresent()) {
            return keepPod(isLeaving()).and(StepResult.waitFor(misnamed.get()));
        }
        if (pod().isEmpty()) {
            return remove(changes, placement);
        }
        BrokerPod pod = pod().get();
        // A node that is being reset, or that has never held anything, need not be able to answer.
        boolean mayBeSilent = !pod.ready() && (isLeaving() || PendingBackfill.isStillEmpty(cluster.snapshot(), pod));
        StepResult asking = StepResult.of(Effect.Poll.UNREADY_PODS).onlyIf(!pod.ready() && !mayBeSilent);
        Size unsure = keepPod(isLeaving() || cluster.statuses().isEmpty()).and(asking);

        Optional<NodeStatuses> statuses = cluster.statuses()
                .filter(found ->
                        cluster.polled().contains(pod) && found.whyDropped().isEmpty());
        if (statuses.isEmpty()) {
            return unsure;
        }
        if (!mayBeSilent && !statuses.get().reports().containsKey(pod.name())) {
            return unsure.and(StepResult.waitFor(
                    SCALING_DOWN, "Waiting for the broker of " + pod.name() + " to say which cluster it is in"));
        }
        boolean isOnItsOwn = statuses.get()
                .runningReport(pod)
                .filter(report -> !placement.members().contains(node())
                        || report.members().stream().noneMatch(changes.via()::isNode))
                .isPresent();
        return isOnItsOwn ? unsure : remove(changes, placement).and(asking);
    }

    private Size remove(MemberChanges changes, Placement placement) {
        if (!placement.members().contains(node()) && !placement.hasQueueOn(node())) {
            // The node may yet join before its pod has gone, and only the annotation makes us look again then.
            if (!isLeaving()) {
                return keepPod(true).and(begin(node() + " is no member and can go"));
            }
            return changes.isFresh() ? Size.of(ordinal, true) : keepPod(true);
        }
        MemberMoves.Decision moves = obstacle(placement)
                .map(MemberMoves.Decision::blockedBy)
                .orElseGet(() -> MemberMoves.vacate(placement, node(), staying()));
        return moveAndReset(changes, placement, moves)
                .after(moves.obstacle().map(StepResult::waitFor).orElse(StepResult.NONE));
    }

    private Size moveAndReset(MemberChanges changes, Placement placement, MemberMoves.Decision moves) {
        // A drained node's members are stopped, so they could not hand anything over.
        if (isLeaving() && !moves.isDone() && pod().isPresent()) {
            BrokerTask revive = new NodeTask.ReviveNode(pod().get());
            StepResult ended = end(pod().get().name() + " cannot leave after all");
            return keepPod(true).and(StepResult.run(revive).and(ended.onlyIf(revive.isDone(cluster.snapshot()))));
        }
        if (moves.isBlocked() || !othersAreReady(placement) || pod().isEmpty()) {
            return keepPod(false);
        }
        if (!moves.isDone()) {
            return keepPod(true)
                    .and(BackfillStep.expectVacated(cluster, ordinal).and(changes.move(moves.moves())));
        }
        return keepPod(true)
                .and(
                        isLeaving()
                                ? changes.run(reading -> new MembershipChange.RemoveNode(
                                        reading, changes.via(), pod().orElseThrow(), node(), isLossAccepted()))
                                : begin(node() + " holds nothing and can leave"));
    }

    /** The metadata store needs its majority too, and a node that is down could be neither reset nor given members. */
    private boolean othersAreReady(Placement placement) {
        Names names = cluster.names();
        return IntStream.range(0, ordinal)
                .filter(other -> other < cluster.model().replicas()
                        || placement.members().contains(names.node(other)))
                .allMatch(other -> cluster.pods()
                        .owned(names.pod(other))
                        .filter(BrokerPod::ready)
                        .isPresent());
    }

    /** What keeps any of the leaving nodes from leaving. Mostly a person must act. */
    private Optional<StatusReason> obstacle(Placement placement) {
        return MemberMoves.lastCopy(placement)
                .or(() -> placement.outside().stream()
                        .filter(held -> !held.isEmpty() && !isLossAccepted())
                        .findFirst()
                        .map(this::wouldLose))
                .or(() -> Objections.unknownVersion(cluster.snapshot(), BY_HAND));
    }

    /** The message has no counts, since each change of one would be a write of the status. */
    private StatusReason wouldLose(Placement.Outside held) {
        if (!held.counted() && cluster.pods().ready().stream().noneMatch(pod -> pod.isNode(held.node()))) {
            return new StatusReason(SCALING_DOWN, "Waiting for " + held.node() + " to start and say what it holds");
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
        return cluster.snapshot()
                .annotation(Annotations.ACCEPT_LOSS)
                .map(String::strip)
                .equals(Optional.of(acceptance()));
    }

    /** The value names this cluster and this edit, so that an annotation that is left over or copied accepts nothing. */
    private String acceptance() {
        Meta meta = cluster.object().meta();
        return meta.uid().substring(0, Math.min(UID_PREFIX, meta.uid().length())) + "-" + meta.generation();
    }

    /** The node was reset, so it holds nothing unless clients reached it in that moment. */
    private StepResult forgetIfListed(MemberChanges changes, Placement placement) {
        if (!placement.members().contains(node())) {
            return end(node() + " has left");
        }
        if (placement.hasQueueOn(node())) {
            return StepResult.waitFor(
                    StatusReason.stall(
                            MemberMoves.BLOCKED,
                            node()
                                    + " has no pod, but is a member and has queues. Scale up to bring it back, and then down again"));
        }
        return changes.run(reading -> new MembershipChange.ForgetNode(reading, changes.via(), node()));
    }

    /** A mistyped count must be correctable even if it has kept every node from starting, so that none can be asked. */
    private boolean neverStarted() {
        return !cluster.snapshot().hasFormed()
                && !UsedClaims.mayHoldData(cluster.snapshot(), cluster.pods())
                && cluster.pods().all().stream().noneMatch(BrokerPod::running);
    }

    /** A lower node whose view is the cluster's. One that is not ready, or has lost its volume, may be on its own. */
    private Optional<BrokerPod> podToAsk() {
        return cluster.pods().owned().stream()
                .filter(pod -> pod.running() && !pod.stopping() && pod.ordinal() < ordinal)
                .filter(pod -> !cluster.snapshot().hasFormed() || (pod.ready() && isInTheCluster(pod)))
                .findFirst();
    }

    /** A node that came back empty is in the cluster once it lists other nodes, and those have not split off with it. */
    private boolean isInTheCluster(BrokerPod pod) {
        return !PendingBackfill.isStillEmpty(cluster.snapshot(), pod)
                || cluster.statuses()
                        .filter(statuses ->
                                !new SplitBrain(cluster, statuses).outside().contains(pod))
                        .flatMap(statuses -> statuses.runningReport(pod))
                        .filter(report -> report.members().size() > 1)
                        .isPresent();
    }

    private Size keepPod(boolean isScaling) {
        return Size.of(ordinal + 1, isScaling);
    }

    private StepResult begin(String reason) {
        return StepResult.write(LeavingNode.begin(cluster.object(), ordinal, reason));
    }

    private StepResult end(String reason) {
        return StepResult.write(LeavingNode.end(cluster.object(), reason));
    }

    private StepResult progress() {
        return StepResult.waitFor(
                SCALING_DOWN, "Scaling down: removing " + cluster.names().pod(ordinal));
    }

    private boolean isLeaving() {
        return LeavingNode.isOf(cluster.object(), ordinal);
    }

    private List<String> staying() {
        return IntStream.range(0, cluster.model().replicas())
                .mapToObj(cluster.names()::node)
                .toList();
    }

    private Optional<BrokerPod> pod() {
        return cluster.pods().running(cluster.names().pod(ordinal));
    }

    private String node() {
        return cluster.names().node(ordinal);
    }
}
