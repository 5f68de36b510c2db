package dev.warrener.cluster.move;

import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeReplacement;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Finalizers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What exists of a cluster's volume move. It is read from the API server in each reconcile, since deletes rest on it.
 *
 * @param claims all with the cluster's label, staging claims included
 * @param volumes the PersistentVolumes that have a {@link VolumeMark}
 */
record MoveState(
        Snapshot snapshot, JobSync jobs, List<KubeObject> claims, List<KubeObject> pods, List<KubeObject> volumes) {
    /** Keeps a stopped pod's object there, and so keeps the StatefulSet from starting the node again. */
    static final String FINALIZER = "warrener.dev/volume-move";

    private static final Duration USUAL_WAIT = Duration.ofSeconds(90);

    /** Empty if the operator may not list volumes or Jobs. */
    static Optional<MoveState> read(Snapshot snapshot) {
        String selector = VolumeMark.LABEL + "=" + snapshot.cluster().meta().uid();
        LookupResults lookups = snapshot.lookups();
        return lookups.search(new Lookup.Search(Kind.VOLUME, "", selector, ""))
                .flatMap(volumes -> snapshot.jobs()
                        .map(jobs -> new MoveState(
                                snapshot,
                                new JobSync(snapshot, jobs),
                                lookups.labelled(Kind.CLAIM),
                                lookups.labelled(Kind.POD),
                                volumes)));
    }

    /** A cluster whose status has no move is spared the reads. */
    static Optional<MoveState> readIfBegun(Snapshot snapshot) {
        return snapshot.status().volumeMove() == null ? Optional.empty() : read(snapshot);
    }

    /** The claims of running nodes that are to be replaced, by ordinal. */
    List<Move> moves(ClusterModel model, StatefulSetView statefulSet) {
        List<Move> moves = new ArrayList<>();
        for (int ordinal = 0; ordinal < Math.min(model.replicas(), statefulSet.replicas()); ordinal++) {
            for (ObjectNode template : ClaimTemplates.of(model)) {
                String name = model.names()
                        .claim(ClaimTemplates.nameOf(template), ordinal)
                        .name();
                Optional<KubeObject> claim =
                        claim(name).filter(found -> !found.meta().deleting());
                Optional<KubeObject> staging = claim.flatMap(found ->
                                claim(Move.stagingName(name, found.meta().uid())))
                        .filter(found -> isStaging(found) && !found.meta().deleting())
                        .filter(found ->
                                found.meta().annotation(Move.MADE_FROM).equals(Optional.of(Move.digestOf(template))));
                if (claim.isPresent() && isDue(claim.get(), staging, template, statefulSet)) {
                    moves.add(new Move(ordinal, template, claim.get(), staging));
                }
            }
        }
        return moves;
    }

    private boolean isDue(
            KubeObject claim, Optional<KubeObject> staging, ObjectNode template, StatefulSetView statefulSet) {
        boolean defaultIsAnother = staging.filter(found -> VolumeReplacement.lacksClass(claim, found.tree()))
                .isPresent();
        return VolumeReplacement.isDue(claim, template, statefulSet, snapshot)
                || (defaultIsAnother && VolumeReplacement.isAllowed(snapshot));
    }

    boolean isStaging(KubeObject claim) {
        return claim.meta().isControlledBy(snapshot.cluster())
                && claim.meta().annotation(Move.MADE_FROM).isPresent();
    }

    Optional<KubeObject> claim(String name) {
        return claims.stream().filter(claim -> claim.name().equals(name)).findFirst();
    }

    Optional<KubeObject> pod(int ordinal) {
        return pods.stream()
                .filter(pod -> pod.name().equals(snapshot.names().pod(ordinal)))
                .findFirst();
    }

    /** The pods that have our finalizer. */
    List<KubeObject> held() {
        return pods.stream()
                .filter(pod -> pod.meta().finalizers().contains(FINALIZER))
                .filter(pod -> snapshot.names().ordinalOf(pod.name()).isPresent())
                .toList();
    }

    int ordinalOf(KubeObject pod) {
        return snapshot.names().ordinalOf(pod.name()).orElseThrow();
    }

    StepResult release(KubeObject pod, String reason) {
        return StepResult.write(new Action.PatchMetadata(pod, Finalizers.removing(pod, FINALIZER), reason));
    }

    Optional<KubeObject> volume(String name) {
        return snapshot.lookups()
                .search(new Lookup.Search(Kind.VOLUME, "", "", "metadata.name=" + name))
                .flatMap(found -> found.stream().findFirst());
    }

    /** Puts the mark on the volume, if that is bound to the claim with this UID. A claim can name any volume. */
    StepResult mark(String volume, String claimUid, VolumeMark mark) {
        Optional<KubeObject> bound = volume(volume)
                .filter(found -> Json.text(found.tree(), "/spec/claimRef/uid").equals(claimUid));
        return StepResult.from(
                bound,
                found -> StepResult.write(new Action.Patch(
                        found, mark.patchFor(found, snapshot.cluster()), "it must outlast its claim")));
    }

    /** Why the API server would not let the volume of this claim be marked, if it would not. */
    Optional<String> objectionToMarking(KubeObject claim) {
        String name = Json.text(claim.tree(), "/spec/volumeName");
        Optional<KubeObject> volume = volume(name);
        if (volume.isEmpty()) {
            return Optional.of("there is no volume " + name);
        }
        VolumeMark trial = new VolumeMark(claim.name(), "", "", "", name, name, "");
        return snapshot.lookups()
                .objection(new Lookup.TryPatch(
                        volume.get().ref(),
                        volume.get().meta().uid(),
                        trial.patchFor(volume.get(), snapshot.cluster())));
    }

    /** A wait that is usually short. One that has lasted needs a person, and is looked at less often. */
    StepResult awaitSince(Instant since, String message, String wayOut) {
        return snapshot.isPast(since.plus(USUAL_WAIT))
                ? StepResult.stall("VolumeMoveBlocked", message + ". " + wayOut)
                        .and(StepResult.recheckIn(snapshot, Duration.ofSeconds(15)))
                : StepResult.waitFor(StatusReasons.MOVING_VOLUMES, message).and(StepResult.recheckSoon(snapshot));
    }

    String jobName(int ordinal) {
        return jobPrefix() + ordinal;
    }

    String jobPrefix() {
        return snapshot.cluster().name() + "-move-";
    }
}
