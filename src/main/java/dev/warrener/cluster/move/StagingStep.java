package dev.warrener.cluster.move;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.VolumeMoveStatus;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeReplacement;
import dev.warrener.job.JobFailure;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a staging claim for every claim that is to be replaced, and checks each while its node runs. Only then may the
 * StatefulSet get its new claim templates, so a move that cannot work is refused with everything as it was.
 */
public record StagingStep(RunningCluster cluster) {
    /** The value is whether the StatefulSet's claim templates may follow the spec. */
    public StepResult.With<Boolean> plan() {
        Snapshot snapshot = cluster.snapshot();
        boolean isBegun = snapshot.status().volumeMove() != null;
        if (!isBegun) {
            return begin();
        }
        Optional<MoveState> read = MoveState.read(snapshot);
        if (read.isEmpty()) {
            String message =
                    "the operator may not list PersistentVolumes or Jobs, which a move needs. Have the administrator"
                            + " grant that, or set the storage back";
            return dueOrdinals().isEmpty()
                    ? StepResult.of(new Effect.Moving(null)).with(true)
                    : refuse(RefusalReasons.RIGHTS, message)
                            .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(60)))
                            .with(false);
        }
        MoveState state = read.get();
        List<Move> moves = state.moves(cluster.model(), cluster.pods().statefulSet());
        Map<Integer, List<Move>> byNode = moves.stream().collect(groupingBy(Move::ordinal, TreeMap::new, toList()));
        StepResult staged = removeUnwanted(state, moves)
                .and(StepResult.all(moves.stream()
                                .filter(move -> move.staging().isEmpty())
                                .map(move -> stage(state, move)))
                        .inOneBatch());
        StepResult checked = StepResult.all(byNode.values().stream().map(ofNode -> check(state, ofNode)))
                .inOneBatch();

        SortedSet<Integer> remaining = new TreeSet<>(byNode.keySet());
        VolumeSwitch.all(state).forEach(each -> remaining.add(each.ordinal()));
        state.held().forEach(pod -> remaining.add(state.ordinalOf(pod)));
        boolean isReady = moves.stream().allMatch(move -> move.checkedAt().isPresent());
        StepResult status = StepResult.of(new Effect.Moving(remaining.isEmpty() ? null : statusOf(remaining)));
        return staged.and(checked, status)
                .with(isReady && (runningNodes() > 0 || dueOrdinals().isEmpty()));
    }

    /** The status tells later reconciles to look for the parts of a move, so it is stored before any is made. */
    private StepResult.With<Boolean> begin() {
        List<Integer> due = dueOrdinals();
        List<Integer> running =
                due.stream().filter(ordinal -> ordinal < runningNodes()).toList();
        if (running.isEmpty()) {
            boolean isStopped = !due.isEmpty() && runningNodes() == 0;
            return StepResult.warn("VolumeMovePending", "The volumes are moved once the nodes run again")
                    .onlyIf(isStopped)
                    .with(!isStopped);
        }
        return StepResult.of(new Effect.Moving(statusOf(running)))
                .and(
                        StepResult.waitFor(StatusReasons.MOVING_VOLUMES, "Making the new volumes"),
                        StepResult.recheckSoon(cluster.snapshot()))
                .with(false);
    }

    private List<Integer> dueOrdinals() {
        Snapshot snapshot = cluster.snapshot();
        if (!VolumeReplacement.isAllowed(snapshot)) {
            return List.of();
        }
        return ClaimTemplates.of(cluster.model()).stream()
                .flatMap(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream()
                        .filter(claim -> VolumeReplacement.isDue(
                                claim, template, cluster.pods().statefulSet(), snapshot)))
                .map(snapshot::ordinalOf)
                .distinct()
                .sorted()
                .toList();
    }

    private int runningNodes() {
        return Math.min(cluster.model().replicas(), cluster.pods().wanted());
    }

    private VolumeMoveStatus statusOf(Collection<Integer> ordinals) {
        return new VolumeMoveStatus(ordinals.stream().map(cluster.names()::pod).toList());
    }

    /** A staging claim never has the only copy: its volume is marked, and so retained, before the old claim goes. */
    private StepResult removeUnwanted(MoveState state, List<Move> moves) {
        Set<String> checking = moves.stream()
                .filter(move -> move.staging().isPresent() && move.checkedAt().isEmpty())
                .map(move -> state.jobName(move.ordinal()))
                .collect(toSet());
        Stream<KubeObject> jobs = state.jobs().jobs().startingWith(state.jobPrefix()).stream()
                .filter(job -> !checking.contains(job.name()));
        Set<KubeObject> wanted =
                moves.stream().flatMap(move -> move.staging().stream()).collect(toSet());
        Stream<KubeObject> claims = state.claims().stream()
                .filter(claim -> state.isStaging(claim) && !claim.meta().deleting() && !wanted.contains(claim));
        return state.jobs()
                .delete(jobs, "it is no longer needed")
                .and(StepResult.all(claims.map(claim -> StepResult.delete(claim, "no volume is to be moved there")))
                        .inOneBatch());
    }

    private StepResult stage(MoveState state, Move move) {
        Snapshot snapshot = cluster.snapshot();
        String name = Move.stagingName(move.claim().name(), move.claim().meta().uid());
        if (move.template().at("/spec/accessModes").toString().contains("ReadWriteOncePod")) {
            return refuse(
                    "VolumeCannotMove",
                    "volume " + move.templateName()
                            + " is ReadWriteOncePod, so its data cannot be measured while its node runs. Set the storage back");
        }
        Ref ref = Kind.CLAIM.ref(cluster.names().namespace(), name);
        Optional<KubeObject> taken = state.claim(name).or(() -> snapshot.readLive(ref));
        if (taken.isPresent()) {
            return taken.get().meta().deleting()
                    ? StepResult.waitFor("AwaitingDeletion", "The previous " + ref.label() + " is still being deleted")
                            .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(2)))
                    : refuse("VolumeCannotMove", "the move needs the name of " + ref.label() + ". Delete that claim")
                            .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(30)));
        }
        ObjectNode claim = ClaimTemplates.claim(cluster.model(), move.template(), name);
        claim.withObject("/metadata/annotations").put(Move.MADE_FROM, Move.digestOf(move.template()));
        claim.withArray("/metadata/ownerReferences").add(snapshot.cluster().asController());
        String reason = "the data of " + move.claim().name() + " is to move";
        return StepResult.propose(snapshot, new Proposal.Create(ref, claim), reason);
    }

    private StepResult check(MoveState state, List<Move> moves) {
        Snapshot snapshot = cluster.snapshot();
        if (moves.stream().allMatch(move -> move.checkedAt().isPresent())
                || moves.stream().anyMatch(move -> move.staging().isEmpty())) {
            return StepResult.NONE;
        }
        StepResult waiting = StepResult.waitFor(
                StatusReasons.MOVING_VOLUMES, "Making sure that the data fits the new volumes, before any node stops");
        Optional<KubeObject> pod = state.pod(moves.get(0).ordinal())
                .filter(found -> cluster.pods().running(found.name()).isPresent());
        if (pod.isEmpty()) {
            return waiting;
        }
        ObjectNode job = new MoveJobs(state, cluster.model(), cluster.pods().statefulSet(), moves, pod.get()).check();
        JobSync.Run run = state.jobs().run(job, "the new volumes must be checked");
        if (run.hasSucceeded()) {
            Optional<String> objection = moves.stream()
                    .flatMap(move -> Stream.of(move.claim(), move.staging().orElseThrow()))
                    .flatMap(claim -> state.objectionToMarking(claim).stream())
                    .findFirst();
            if (objection.isPresent()) {
                return refuse(RefusalReasons.RIGHTS, "a move must patch the PersistentVolumes, but " + objection.get())
                        .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(60)));
            }
            String now = Long.toString(snapshot.now().getEpochSecond());
            return StepResult.all(moves.stream()
                    .filter(move -> move.checkedAt().isEmpty())
                    .map(move -> StepResult.writeAnnotation(
                            move.staging().orElseThrow(), Move.CHECKED, now, "the data fits")));
        }
        return run.result()
                .and(run.failure().map(failure -> explain(moves, failure)).orElse(waiting));
    }

    private StepResult explain(List<Move> moves, JobFailure failure) {
        Optional<KubeObject> unbound = moves.stream()
                .flatMap(move -> move.staging().stream())
                .filter(claim -> !VolumeClaim.of(claim).isBound())
                .findFirst();
        if (unbound.isPresent()) {
            String message =
                    "storage class \"%1$s\" has provided no volume for the claim %2$s. kubectl describe pvc %2$s says why."
                            + " Correct the class, or set the storage back. No node has stopped for this";
            return refuse(
                    "VolumeNotProvisioned",
                    message.formatted(
                            ClaimTemplates.classOf(unbound.get().tree()).orElse(""),
                            unbound.get().name()));
        }
        String wayOut =
                failure.reason().equals("DataDoesNotFit") ? ". Choose a larger size, or let the queues drain" : "";
        return refuse(
                failure.reason(),
                failure.message()
                        + wayOut
                        + ". It is checked again every %d minutes".formatted(JobSync.RETRY.toMinutes()));
    }

    private StepResult refuse(String reason, String message) {
        return StepResult.refuse(new Refusal(ClaimTemplates.fieldOf(cluster.model()), reason, message));
    }
}
