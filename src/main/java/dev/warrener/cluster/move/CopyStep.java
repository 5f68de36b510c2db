package dev.warrener.cluster.move;

import static java.util.function.Predicate.not;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeReplacement;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.job.JobFailure;
import dev.warrener.job.JobState;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Copies the data of the node that is stopped for a move, and binds its claims' names to the copies. It comes before the
 * StatefulSet's step, and while it is at work no later step runs: a new claim must be made from the very template that
 * the copy was made for.
 */
public record CopyStep(Snapshot snapshot) {
    /** A node that has been down this long with no copy under way is started again. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** A namespace that is being deleted takes no Job, and waits for the pod. */
    private static final Duration TIME_TO_CREATE = Duration.ofSeconds(30);

    /** The value is whether the later steps must wait. */
    public StepResult.With<Boolean> plan(ClusterModel model, Optional<StatefulSetView> statefulSet) {
        Optional<MoveState> read = MoveState.readIfBegun(snapshot);
        if (read.isEmpty()) {
            return StepResult.NONE.with(false);
        }
        MoveState state = read.get();
        List<VolumeSwitch> switches = VolumeSwitch.all(state);
        Optional<StatefulSetView> inPlace =
                statefulSet.filter(live -> !live.meta().deleting() && !VolumeResize.isNeeded(model, live));
        IntPredicate isWanted = ordinal -> VolumeReplacement.isAllowed(snapshot)
                && inPlace.filter(live -> ordinal < Math.min(live.replicas(), model.replicas()))
                        .isPresent();

        StepResult undone = StepResult.all(switches.stream()
                .filter(each -> each.canUndo() && !(each.isCurrent() && isWanted.test(each.ordinal())))
                .map(VolumeSwitch::undo));
        if (undone.hasWrites()) {
            return undone.with(true);
        }
        for (KubeObject pod : state.held()) {
            int ordinal = state.ordinalOf(pod);
            List<VolumeSwitch> own = switchesOf(switches, pod);
            if (!own.isEmpty()
                    && !state.jobs().jobs().state(state.jobName(ordinal)).is(JobState.Stage.SUCCEEDED)) {
                return switchOver(state, pod, own).with(true);
            }
            List<Move> moves = inPlace.filter(unused -> isWanted.test(ordinal)).stream()
                    .flatMap(live -> state.moves(model, live).stream())
                    .filter(move -> move.ordinal() == ordinal)
                    .toList();
            if (moves.isEmpty()
                    || moves.stream()
                            .anyMatch(move ->
                                    move.staging().isEmpty() || move.failure().isPresent())) {
                String reason = "its move is called off";
                return deleteJob(state, ordinal, reason)
                        .and(state.release(pod, reason))
                        .with(true);
            }
            if (hasStopped(pod)) {
                return copy(new MoveJobs(state, model, inPlace.orElseThrow(), moves, pod), own)
                        .with(true);
            }
        }
        Optional<VolumeSwitch> unbound = switches.stream()
                .filter(each -> each.awaitsClaim()
                        && statefulSet
                                .filter(live -> each.ordinal() < live.replicas())
                                .isPresent())
                .findFirst();
        return StepResult.from(
                        unbound, each -> each.await("Binding " + each.mark().claim() + " to its new volume"))
                .with(unbound.isPresent());
    }

    /** For a cluster that is being deleted. A volume that has the only claim to retained data stays retained. */
    public StepResult beforeDeletion(boolean dataIsKept) {
        return StepResult.from(
                MoveState.readIfBegun(snapshot),
                state -> StepResult.all(VolumeSwitch.all(state).stream()
                                .map(each -> each.canUndo()
                                        ? each.undo()
                                        : each.discard().onlyIf(!dataIsKept)))
                        .and(StepResult.all(
                                state.held().stream().map(pod -> state.release(pod, "the cluster is being deleted")))));
    }

    /** For a cluster that is paused. A node that is stopped for a move starts again, on whichever volumes are complete. */
    public StepResult beforePause() {
        return StepResult.from(MoveState.readIfBegun(snapshot), state -> {
            List<VolumeSwitch> switches = VolumeSwitch.all(state);
            StepResult undone = StepResult.all(
                    switches.stream().filter(VolumeSwitch::canUndo).map(VolumeSwitch::undo));
            return undone.and(StepResult.all(state.held().stream().map(pod -> {
                List<VolumeSwitch> own = switchesOf(switches, pod);
                String reason = "reconciliation is paused";
                return own.isEmpty()
                        ? deleteJob(state, state.ordinalOf(pod), reason).and(state.release(pod, reason))
                        : switchOver(state, pod, own);
            })));
        });
    }

    private static List<VolumeSwitch> switchesOf(List<VolumeSwitch> all, KubeObject pod) {
        return all.stream()
                .filter(each -> each.mark().podUid().equals(pod.meta().uid()))
                .toList();
    }

    private StepResult copy(MoveJobs jobs, List<VolumeSwitch> marked) {
        MoveState state = jobs.state();
        KubeObject pod = jobs.pod();
        JobSync.Run run = state.jobs().run(jobs.copy(), "the data of " + pod.name() + " moves");
        if (run.hasSucceeded()) {
            Stream<Move> unmarked = jobs.moves().stream()
                    .filter(move -> marked.stream()
                            .noneMatch(each ->
                                    each.mark().claim().equals(move.claim().name())));
            return StepResult.all(unmarked.map(move -> markCopy(state, move, pod)))
                    .and(deleteJob(state, state.ordinalOf(pod), "the copy is verified"));
        }
        Instant stoppedAt = stoppedAt(pod);
        Optional<String> failure = run.failure()
                .filter(unused -> run.hasFailed()
                        || snapshot.isPast(run.state().orElseThrow().since().plus(PATIENCE)))
                .map(JobFailure::message)
                .or(() -> run.result().refusals().stream().map(Refusal::message).findFirst())
                .or(() -> Optional.of("its Job cannot be made")
                        .filter(unused -> run.state().isEmpty()
                                && snapshot.isPast(stoppedAt.plus(TIME_TO_CREATE))
                                && hasFailedBefore()));
        KubeObject staging = jobs.moves().get(0).staging().orElseThrow();
        return failure.map(why -> StepResult.writeAnnotation(staging, Move.FAILED, why, "the copy has failed"))
                .orElseGet(() -> run.result()
                        .and(StepResult.waitFor(
                                StatusReasons.MOVING_VOLUMES,
                                "Copying the data of " + pod.name() + ", which is stopped")));
    }

    /** An operator that was away has not yet tried to make the Job, however long the node has been down. */
    private boolean hasFailedBefore() {
        return ConditionType.ReconcileSuccess.in(snapshot.status(), Condition.Status.False)
                .filter(found -> StatusReasons.ERROR.equals(found.reason()))
                .isPresent();
    }

    private static StepResult markCopy(MoveState state, Move move, KubeObject pod) {
        KubeObject staging = move.staging().orElseThrow();
        String from = Json.text(move.claim().tree(), "/spec/volumeName");
        String to = Json.text(staging.tree(), "/spec/volumeName");
        VolumeMark mark = new VolumeMark(
                move.claim().name(),
                move.claim().meta().uid(),
                staging.meta().uid(),
                pod.meta().uid(),
                from,
                to,
                "");
        StepResult marked = state.mark(to, mark.stagingUid(), mark);
        return marked.hasWrites()
                ? marked
                : StepResult.writeAnnotation(
                        staging, Move.FAILED, "its volume is bound to another claim", "the copy has failed");
    }

    private StepResult switchOver(MoveState state, KubeObject pod, List<VolumeSwitch> switches) {
        StepResult release = state.release(pod, "its new volumes are ready")
                .onlyIf(switches.stream().allMatch(VolumeSwitch::isHandedOver));
        return deleteJob(state, state.ordinalOf(pod), "the copy is verified")
                .and(
                        StepResult.all(switches.stream().map(VolumeSwitch::handOver)),
                        release,
                        switches.stream()
                                .filter(not(VolumeSwitch::isHandedOver))
                                .findFirst()
                                .orElse(switches.get(0))
                                .await("Switching " + pod.name() + " to its new volumes"));
    }

    private static StepResult deleteJob(MoveState state, int ordinal, String reason) {
        return state.jobs().delete(state.jobs().jobs().named(state.jobName(ordinal)).stream(), reason);
    }

    /** The kubelet gives a deleted pod one of these phases when all of its containers have ended. */
    private static boolean hasStopped(KubeObject pod) {
        return pod.meta().deleting() && Set.of("Succeeded", "Failed").contains(Json.text(pod.status(), "/phase"));
    }

    private static Instant stoppedAt(KubeObject pod) {
        Stream<String> ends = pod.status().path("containerStatuses").findValuesAsString("finishedAt").stream();
        return ends.filter(time -> time.matches("\\d.*"))
                .map(Instant::parse)
                .max(Instant::compareTo)
                .orElse(Instant.EPOCH);
    }
}
