package dev.warrener.cluster.storage;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.Rejections;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a running cluster larger volumes without restarting a pod. Claim templates cannot change, so it grows the
 * claims, stores the StatefulSet, deletes that without its pods, creates its successor, and gives the successor the old
 * one's field owners.
 */
public record VolumeExpansionStep(Snapshot snapshot, ClusterSettings settings) {
    private static final String REASON = "the size of the storage changes";

    /** The writes up to the delete. */
    public StepResult begin(ClusterModel model, KubeObject statefulSet) {
        if (!statefulSet.meta().isControlledBy(snapshot.cluster())) {
            return StepResult.NONE;
        }
        if (!VolumeResize.isNeeded(model, statefulSet.tree())) {
            return StepResult.write(forget())
                    .onlyIf(snapshot.annotation(StatefulSetReplacement.ANNOTATION)
                            .isPresent());
        }
        List<Proposal> claims = VolumeResize.claims(model, statefulSet.tree(), snapshot);
        if (!claims.isEmpty()) {
            return StepResult.all(claims.stream().map(this::propose)).inOneBatch();
        }
        // Before 1.34 Kubernetes may refuse these. The template is lowered all the same, for the claims to come.
        List<Action.Propose> withdrawals = VolumeResize.withdrawals(model, statefulSet.tree(), snapshot).stream()
                .filter(claim -> snapshot.memory().dryRuns().rejection(claim).isEmpty())
                .map(claim -> new Action.Propose(claim, REASON, false))
                .toList();
        if (!withdrawals.isEmpty()) {
            return StepResult.write(withdrawals);
        }
        return snapshot.lookups()
                .object(statefulSet.ref())
                .map(whole -> replace(model, whole))
                .orElse(StepResult.NONE);
    }

    /** The writes after the delete. They come before all others, and depend on nothing but what was stored. */
    public StepResult resume(StatefulSetReplacement stored, Optional<KubeObject> statefulSet) {
        if (stored.isOutdated(snapshot, statefulSet)) {
            return StepResult.write(forget());
        }
        if (statefulSet.isEmpty()) {
            return propose(new Proposal.Create(snapshot.names().statefulSet(), stored.successor()));
        }
        // The create has made us the owner of the server's defaults and of other writers' fields.
        ObjectNode owners = Json.object().set("managedFields", stored.managedFields());
        return StepResult.write(List.of(new Action.PatchMetadata(statefulSet.get(), owners, REASON), forget()))
                .onlyIf(!statefulSet.get().meta().uid().equals(stored.oldUid()));
    }

    private StepResult replace(ClusterModel model, ObjectNode whole) {
        KubeObject cluster = snapshot.cluster();
        KubeObject old = KubeObject.of(Kind.STATEFUL_SET, whole);
        Proposal.Create successor = VolumeResize.successor(model, old.tree());
        StatefulSetReplacement replacement = new StatefulSetReplacement(
                old.meta().uid(), successor.object(), whole.deepCopy().withArray("/metadata/managedFields"));
        if (!replacement.isTrusted(cluster, settings)) {
            return StepResult.refuse(new Refusal(
                    "spec.persistence",
                    RefusalReasons.PRIVILEGED,
                    "the claims have grown, but the StatefulSet cannot be made anew: another writer has put a privileged"
                            + " setting in it. Have the administrator add that to ALLOWED_PRIVILEGED_OVERRIDES"));
        }
        // Nothing is deleted before the server has agreed to what will take its place.
        snapshot.requireDryRuns(List.of(successor));
        Optional<Refusal> rejection = Rejections.of(successor, snapshot.memory());
        if (rejection.isPresent()) {
            return StepResult.refuse(rejection.get());
        }
        boolean isStored = StatefulSetReplacement.storedOn(cluster, settings)
                .filter(stored -> stored.oldUid().equals(old.meta().uid()))
                .filter(stored -> Json.digest(stored.successor()).equals(Json.digest(successor.object())))
                .isPresent();
        return StepResult.write(
                isStored
                        ? new Action.Delete(
                                old, true, REASON + ", and claim templates cannot change; the pods keep running")
                        : Action.PatchMetadata.annotation(
                                cluster, StatefulSetReplacement.ANNOTATION, AnnotationCodec.pack(replacement), REASON));
    }

    private StepResult propose(Proposal proposal) {
        return StepResult.propose(snapshot, new Action.Propose(proposal, REASON, false));
    }

    private Action forget() {
        return Action.PatchMetadata.annotation(
                snapshot.cluster(),
                StatefulSetReplacement.ANNOTATION,
                null,
                "no StatefulSet is being replaced any more");
    }
}
