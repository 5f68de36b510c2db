package dev.warrener.cluster.restore;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Owners;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.ClaimDeletion;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.VolumeReplacement;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The claims that a restored cluster will have. Even a new claim can be bound to a volume with data, so a claim is written
 * to, or deleted, only after a Job has found it empty and it has been marked.
 */
record RestoreClaims(RestoreJobs jobs) {
    static final String WAY_OUT = "To start on that data, remove the field. To restore, delete the claim";

    /** On a claim that the restore has made. Once it is found empty, it belongs to the cluster. */
    private static final String MADE_FOR = "warrener.dev/made-for";

    /** Empty unless a claim is known to be in the way. */
    Optional<StepResult> obstacle() {
        Snapshot snapshot = jobs.snapshot();
        for (KubeObject claim : snapshot.claims()) {
            if (claim.meta().deleting()
                    || (!snapshot.owns(claim) && Owners.of(claim).hasAny(Kind.RABBITMQ_CLUSTER))) {
                String message = "The previous " + claim.ref().label() + " is still being deleted";
                // The pod of a Job that has ended would keep the claim from going.
                Stream<KubeObject> users =
                        jobs
                                .sync()
                                .jobs()
                                .named(RestoreJobs.prefix(snapshot) + "-" + snapshot.ordinalOf(claim))
                                .stream();
                return Optional.of(jobs.sync()
                        .delete(users, "its claim is being deleted")
                        .and(StepResult.waitFor("AwaitingDeletion", message)));
            }
            if (claim.meta().annotation(Annotations.LAST_IMAGE).isPresent()) {
                String message =
                        "a broker has used the claim %s, which a restore never overwrites. ".formatted(claim.name());
                return Optional.of(RestoreJobs.refuse("VolumeHasData", message + WAY_OUT));
            }
        }
        return Optional.empty();
    }

    /** Empty once every claim that exists is known to be empty, or to be this restore's. */
    Optional<StepResult> probe() {
        List<JobSync.Run> probes = ordinals()
                .filter(ordinal -> !areMarked(ordinal))
                .mapToObj(ordinal -> jobs.run(jobs.probe(ordinal, existing(ordinal))))
                .toList();
        StepResult waiting =
                StepResult.all(probes.stream().map(run -> jobs.explain(run, "Making sure that the claims are empty")));
        return Optional.of(waiting.inOneBatch())
                .filter(unused -> !probes.stream().allMatch(JobSync.Run::hasSucceeded));
    }

    StepResult createMissing() {
        Snapshot snapshot = jobs.snapshot();
        String uid = snapshot.cluster().meta().uid();
        String reason = "it is about to be filled from a backup";
        List<StepResult> writes = new ArrayList<>();
        for (int ordinal : ordinals().toArray()) {
            for (ObjectNode template : ClaimTemplates.of(jobs.model())) {
                Ref ref = refOf(template, ordinal);
                Optional<KubeObject> found = snapshot.find(ref);
                if (found.isEmpty()) {
                    ObjectNode claim = ClaimTemplates.claim(jobs.model(), template, ref.name());
                    claim.withObject("/metadata/annotations").put(MADE_FOR, uid);
                    writes.add(StepResult.propose(snapshot, new Proposal.Create(ref, claim), reason));
                }
            }
        }
        return StepResult.all(writes.stream()).inOneBatch();
    }

    /** Comes after the probe. The label is what shows later reconciles a claim that a user has made. */
    StepResult mark() {
        KubeObject cluster = jobs.snapshot().cluster();
        Stream<KubeObject> unmarked = ordinals()
                .boxed()
                .flatMap(ordinal -> existing(ordinal).values().stream())
                .filter(not(this::isMarked));
        return StepResult.write(unmarked.map(claim -> {
                    ObjectNode metadata =
                            isMadeHere(claim) ? Owners.of(claim).with(cluster).asPatch() : Json.object();
                    metadata.putObject("annotations")
                            .put(Annotations.RESTORED_FOR, cluster.meta().uid());
                    metadata.putObject("labels").put(ChildMetadata.NAME_LABEL, cluster.name());
                    return new Action.PatchMetadata(claim, metadata, "it is about to be filled from a backup");
                })
                .toList());
    }

    /** One node's claims, by the names of their templates. A claim that a user has made may lack our label. */
    Map<String, KubeObject> existing(int ordinal) {
        Map<String, KubeObject> claims = new TreeMap<>();
        for (ObjectNode template : ClaimTemplates.of(jobs.model())) {
            jobs.snapshot()
                    .find(refOf(template, ordinal))
                    .ifPresent(claim -> claims.put(ClaimTemplates.nameOf(template), claim));
        }
        return claims;
    }

    /** Removes what this restore has made for an earlier form of the spec, which holds nothing that it cannot fetch again. */
    StepResult removeOutdated() {
        Snapshot snapshot = jobs.snapshot();
        return StepResult.all(snapshot.liveClaims()
                .filter(claim -> !isAsWanted(claim))
                .map(claim -> {
                    if (isMadeHere(claim)
                            && (isMarked(claim) || !VolumeClaim.of(claim).isBound())) {
                        return ClaimDeletion.of(snapshot, claim, "the spec has changed since it was made");
                    }
                    boolean isSurplus =
                            snapshot.ordinalOf(claim) >= jobs.model().replicas();
                    String message =
                            "the claim %s is of a node that the backup does not have, and that node would start. Delete the claim";
                    return RestoreJobs.refuse("VolumeHasData", message.formatted(claim.name()))
                            .onlyIf(isSurplus);
                }));
    }

    private boolean isAsWanted(KubeObject claim) {
        return jobs.snapshot().ordinalOf(claim) < jobs.model().replicas()
                && ClaimTemplates.of(jobs.model()).stream()
                        .anyMatch(template -> jobs.model()
                                        .names()
                                        .isClaimFrom(ClaimTemplates.nameOf(template), claim.name())
                                && ClaimTemplates.sizeOf(claim.tree()).compareTo(ClaimTemplates.sizeOf(template)) == 0
                                && !VolumeReplacement.lacksClass(claim, template));
    }

    private boolean isMadeHere(KubeObject claim) {
        return claim.meta()
                .annotation(MADE_FOR)
                .equals(Optional.of(jobs.snapshot().cluster().meta().uid()));
    }

    boolean areMarked(int ordinal) {
        return existing(ordinal).values().stream().allMatch(this::isMarked);
    }

    IntStream ordinals() {
        return IntStream.range(0, jobs.model().replicas());
    }

    private boolean isMarked(KubeObject claim) {
        return claim.meta()
                .annotation(Annotations.RESTORED_FOR)
                .equals(Optional.of(jobs.snapshot().cluster().meta().uid()));
    }

    private Ref refOf(ObjectNode template, int ordinal) {
        return jobs.model().names().claim(ClaimTemplates.nameOf(template), ordinal);
    }
}
