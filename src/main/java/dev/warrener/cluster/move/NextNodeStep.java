package dev.warrener.cluster.move;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.rollout.RestartChoice;
import dev.warrener.cluster.rollout.RolloutState.Slot;
import dev.warrener.cluster.rollout.SafeStop;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.Finalizers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Lets the old volumes of a node go once that is healthy on its new ones, and then stops the next node. */
public record NextNodeStep(RunningCluster cluster) {
    /** The data grows while other nodes move, so an older check is made again. */
    private static final Duration CHECK_HOLDS = Duration.ofMinutes(10);

    /** Is given what the earlier steps have returned. The value is empty unless the move decides on a rollout slot. */
    public StepResult.With<Optional<Slot>> plan(StepResult others) {
        Snapshot snapshot = cluster.snapshot();
        Optional<MoveState> read = MoveState.readIfBegun(snapshot);
        if (read.isEmpty()) {
            return StepResult.NONE.with(Optional.empty());
        }
        MoveState state = read.get();
        // Tasks do not count: the one that lets a pod stop is this step's own.
        boolean isCalm = cluster.isWhole() && others.waits().isEmpty();
        List<VolumeSwitch> switches = VolumeSwitch.all(state);
        if (!switches.isEmpty()) {
            return StepResult.all(switches.stream().map(each -> each.finish(cluster, isCalm)))
                    .with(Optional.empty());
        }
        Optional<KubeObject> stopping =
                state.held().stream().filter(pod -> pod.meta().deleting()).findFirst();
        if (stopping.isPresent()) {
            return awaitStop(stopping.get().name()).with(Optional.of(Slot.KEPT));
        }
        List<Move> moves = state.moves(cluster.model(), cluster.pods().statefulSet());
        Optional<Move> failed =
                moves.stream().filter(move -> move.failure().isPresent()).findFirst();
        if (failed.isPresent()) {
            return stall(failed.get()).with(Optional.empty());
        }
        if (moves.isEmpty() || moves.stream().anyMatch(move -> move.checkedAt().isEmpty())) {
            return StepResult.NONE.with(Optional.empty());
        }
        List<BrokerPod> due = cluster.pods().owned().stream()
                .filter(pod -> moves.stream().anyMatch(move -> move.ordinal() == pod.ordinal()))
                .toList();
        String left = "%d of %d nodes have yet to move to new volumes"
                .formatted(
                        moves.stream().map(Move::ordinal).distinct().count(),
                        cluster.pods().wanted());
        if (cluster.model().spec().rollout().paused()) {
            return StepResult.warn(StatusReasons.ROLLOUT_PAUSED, left + ", but spec.rollout.paused holds them")
                    .with(Optional.empty());
        }
        if (!isCalm
                || !cluster.pods().settled()
                || VolumeResize.isNeeded(cluster.model(), cluster.pods().statefulSet())) {
            return progress(left).with(Optional.empty());
        }
        Instant since = moves.stream()
                .flatMap(move -> move.checkedAt().stream())
                .max(Instant::compareTo)
                .orElseThrow();
        StepResult.With<Slot> stop = new SafeStop(cluster, since)
                .plan(
                        RestartChoice.among(due, cluster.pods(), cluster.statuses()),
                        pod -> stop(state, moves, pod, due.size() == 1));
        return stop.result().and(progress(left)).with(Optional.of(stop.value()));
    }

    private StepResult stop(MoveState state, List<Move> moves, BrokerPod pod, boolean isLast) {
        Snapshot snapshot = cluster.snapshot();
        String reason = "its data moves to new volumes";
        StepResult checkAgain = StepResult.all(moves.stream()
                .filter(move -> move.ordinal() == pod.ordinal()
                        && snapshot.isPast(move.checkedAt().orElseThrow().plus(CHECK_HOLDS)))
                .map(move -> StepResult.writeAnnotation(
                        move.staging().orElseThrow(), Move.CHECKED, null, "the data may have grown")));
        Optional<KubeObject> live =
                state.pod(pod.ordinal()).filter(found -> found.meta().uid().equals(pod.uid()));
        return StepResult.from(live, found -> {
            ObjectNode finalizer = Finalizers.adding(found, MoveState.FINALIZER);
            return checkAgain.and(
                    SafeStop.requestRebalance(cluster).onlyIf(isLast),
                    StepResult.write(new Action.PatchMetadata(found, finalizer, reason))
                            .onlyIf(!finalizer.isEmpty()),
                    StepResult.write(new Action.Restart(pod, reason)));
        });
    }

    /** No event says that the kubelet has given the pod its last phase. {@code PodFailures} reports a stop that hangs. */
    private StepResult awaitStop(String name) {
        Snapshot snapshot = cluster.snapshot();
        Optional<BrokerPod> running = cluster.pods().owned(name).filter(pod -> pod.running() && pod.stopping());
        return progress("Stopping " + name + " to copy its data")
                .and(
                        StepResult.from(running, new SafeStop(cluster, snapshot.now())::renewAllowance),
                        StepResult.recheckIn(snapshot, Duration.ofSeconds(running.isPresent() ? 15 : 1)));
    }

    private StepResult stall(Move move) {
        String message =
                "%s is back on its old volume, because the copy failed: %s. To try again, remove the annotation %s from the claim %s";
        String failure = Excerpt.of(move.failure().orElseThrow(), 500);
        return StepResult.stall(
                        "VolumeMoveFailed",
                        message.formatted(
                                cluster.names().pod(move.ordinal()),
                                failure,
                                Move.FAILED,
                                move.staging().orElseThrow().name()))
                .and(StepResult.recheckIn(cluster.snapshot(), Duration.ofSeconds(30)));
    }

    private static StepResult progress(String message) {
        return StepResult.waitFor(StatusReasons.MOVING_VOLUMES, message);
    }
}
