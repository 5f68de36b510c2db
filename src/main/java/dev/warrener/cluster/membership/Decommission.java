package dev.warrener.cluster.membership;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

    private static final String BY_HAND = "remove a node. Set the replicas back, or move its members away, stop it and"
            + " run rabbitmqctl forget_cluster_node yourself";

    /** The first four steps. */
    Scaling plan() {
        IntStream ordinals =
                IntStream.iterate(ordinal, next -> next >= cluster.model().replicas(), next -> next - 1);
        List<String> leaving = ordinals.mapToObj(cluster.names()::node).toList();
        Optional<BrokerPod> via = podToAsk();
        // With no broker to ask, whatever brings a node back must not be held up.
        Scaling unread = Scaling.of(neverStarted() ? ordinal : ordinal + 1, via.isPresent());
        if (via.isEmpty()) {
            return unread.and(progress());
        }
        MemberChanges changes = MemberChanges.of(cluster.snapshot(), via.get(), Placement.Purpose.LEAVING, leaving);
        Optional<Scaling> scaling = changes.placement().map(placement -> checkNode(changes, placement));
        return scaling.orElse(unread).after(changes.poll()).and(progress());
    }

    /** The last step. A reset node joins again if its container restarts before its pod goes. */
    StepResult confirmGone() {
        if (cluster.pods().all().stream()
                .map(BrokerPod::name)
                .anyMatch(cluster.names().pod(ordinal)::equals)) {
            return progress();
        }
        StepResult unlisted = LeavingNode.end(cluster.object(), "no node runs that could list " + node());
        return progress().and(unlisted.onlyIf(neverStarted()), StepResult.from(podToAsk(), this::forgetIfListed));
    }

    /**
     * The placement shows neither a node that has another name nor what a node holds outside the cluster. So a node that
     * is starting is given time to join, and one that runs by itself is left to {@link RejoinStep}.
     */
    private Scaling checkNode(MemberChanges changes, Placement placement) {
        Optional<StatusReason> misnamed =
                Objections.unknownName(cluster.names(), placement.members(), ordinal, BY_HAND);
        if (misnamed.isPresent()) {
            return Scaling.of(ordinal + 1, isLeaving()).and(StepResult.waitFor(misnamed.get()));
        }
        if (pod().isEmpty()) {
            return remove(changes, placement);
        }
        BrokerPod pod = pod().get();
        // A node that is being reset, or that has never held anything, need not be able to answer.
        boolean mayBeSilent = !pod.ready() && (isLeaving() || PendingBackfill.isStillEmpty(cluster.snapshot(), pod));
        StepResult asking = StepResult.of(Effect.Poll.UNREADY_PODS).onlyIf(!pod.ready() && !mayBeSilent);
        Scaling unsure = Scaling.of(
                        ordinal + 1, isLeaving() || cluster.statuses().isEmpty())
                .and(asking);

        Optional<NodeStatuses> statuses = cluster.statuses()
                .filter(found ->
                        cluster.polled().contains(pod) && found.whyDropped().isEmpty());
        if (statuses.isEmpty()) {
            return unsure;
        }
        if (!mayBeSilent && !statuses.get().reports().containsKey(pod.name())) {
            return unsure.and(StepResult.waitFor(
                    StatusReasons.SCALING_DOWN,
                    "Waiting for the broker of " + pod.name() + " to say which cluster it is in"));
        }
        Optional<Set<String>> peers = cluster.report(pod).map(NodeReport::members);
        boolean isListed = placement.members().contains(node());
        boolean isOnItsOwn =
                peers.isPresent() && (!isListed || peers.get().stream().noneMatch(changes.via()::isNode));
        return isOnItsOwn ? unsure : remove(changes, placement).and(asking);
    }

    private Scaling remove(MemberChanges changes, Placement placement) {
        if (!placement.members().contains(node()) && !placement.hasQueueOn(node())) {
            // The node may yet join before its pod has gone, and only the annotation makes us look again then.
            if (!isLeaving()) {
                return keepPod().and(LeavingNode.begin(cluster.object(), ordinal, node() + " is no member and can go"));
            }
            return changes.isFresh() ? Scaling.of(ordinal, true) : keepPod();
        }
        List<String> staying = IntStream.range(0, cluster.model().replicas())
                .mapToObj(cluster.names()::node)
                .toList();
        MemberMoves.Decision moves = obstacle(placement)
                .map(MemberMoves.Decision::blockedBy)
                .orElseGet(() -> MemberMoves.vacate(placement, node(), staying));
        return moveAndReset(changes, placement, moves).after(StepResult.from(moves.obstacle(), StepResult::waitFor));
    }

    private Scaling moveAndReset(MemberChanges changes, Placement placement, MemberMoves.Decision moves) {
        if (pod().isEmpty()) {
            return keepPodAndAllowRestarts();
        }
        BrokerPod pod = pod().get();
        // A drained node's members are stopped, so they could not hand anything over.
        if (isLeaving() && !moves.isDone()) {
            BrokerTask revive = new NodeTask.ReviveNode(pod);
            StepResult ended = LeavingNode.end(cluster.object(), pod.name() + " cannot leave after all");
            return keepPod().and(StepResult.run(revive).and(ended.onlyIf(revive.isDone(cluster.snapshot()))));
        }
        if (moves.isBlocked() || !othersAreReady(placement)) {
            return keepPodAndAllowRestarts();
        }
        if (!moves.isDone()) {
            StepResult stored = BackfillStep.expectVacated(cluster, ordinal);
            return keepPod().and(stored.and(changes.move(moves.moves())));
        }
        if (!isLeaving()) {
            return keepPod().and(LeavingNode.begin(cluster.object(), ordinal, node() + " holds nothing and can leave"));
        }
        boolean mayLose = new MessageLoss(cluster).isAccepted();
        return keepPod()
                .and(changes.run(
                        reading -> new MembershipChange.RemoveNode(reading, changes.via(), pod, node(), mayLose)));
    }

    /** The metadata store needs its majority too, and a node that is down could be neither reset nor given members. */
    private boolean othersAreReady(Placement placement) {
        Names names = cluster.names();
        List<String> ready =
                cluster.pods().ownedAndReady().stream().map(BrokerPod::name).toList();
        return IntStream.range(0, ordinal)
                .filter(other -> other < cluster.model().replicas()
                        || placement.members().contains(names.node(other)))
                .allMatch(other -> ready.contains(names.pod(other)));
    }

    /** What keeps any of the leaving nodes from leaving. Mostly a person must act. */
    private Optional<StatusReason> obstacle(Placement placement) {
        return MemberMoves.lastCopy(placement)
                .or(() -> new MessageLoss(cluster).objection(placement))
                .or(() -> Objections.unknownVersion(cluster.snapshot(), BY_HAND));
    }

    /** The node was reset, so it holds nothing unless clients reached it in that moment. */
    private StepResult forgetIfListed(BrokerPod via) {
        MemberChanges changes = MemberChanges.of(cluster.snapshot(), via, Placement.Purpose.LEAVING, List.of(node()));
        return changes.poll().and(StepResult.from(changes.placement(), placement -> {
            if (!placement.members().contains(node())) {
                return LeavingNode.end(cluster.object(), node() + " has left");
            }
            if (placement.hasQueueOn(node())) {
                String wayOut = "Scale up to bring it back, and then down again";
                return StepResult.stall(
                        StatusReasons.SCALE_DOWN_BLOCKED,
                        node() + " has no pod, but is a member and has queues. " + wayOut);
            }
            return changes.run(reading -> new MembershipChange.ForgetNode(reading, via, node()));
        }));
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
                .filter(pod -> pod.isUp() && pod.ordinal() < ordinal)
                .filter(pod -> !cluster.snapshot().hasFormed() || (pod.ready() && isInTheCluster(pod)))
                .findFirst();
    }

    /** A node that came back empty is in the cluster once it lists other nodes, and those have not split off with it. */
    private boolean isInTheCluster(BrokerPod pod) {
        if (!PendingBackfill.isStillEmpty(cluster.snapshot(), pod)) {
            return true;
        }
        boolean listsOthers = cluster.report(pod)
                .filter(report -> report.members().size() > 1)
                .isPresent();
        Optional<SplitBrain> nodes = cluster.statuses().map(statuses -> new SplitBrain(cluster, statuses));
        return listsOthers && !nodes.orElseThrow().outside().contains(pod);
    }

    private Scaling keepPod() {
        return Scaling.of(ordinal + 1, true);
    }

    private Scaling keepPodAndAllowRestarts() {
        return Scaling.of(ordinal + 1, false);
    }

    private StepResult progress() {
        return StepResult.waitFor(
                StatusReasons.SCALING_DOWN,
                "Scaling down: removing " + cluster.names().pod(ordinal));
    }

    private boolean isLeaving() {
        return LeavingNode.isOf(cluster.object(), ordinal);
    }

    private Optional<BrokerPod> pod() {
        return cluster.pods().running(cluster.names().pod(ordinal));
    }

    private String node() {
        return cluster.names().node(ordinal);
    }
}
