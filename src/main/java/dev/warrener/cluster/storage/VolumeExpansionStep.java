package dev.warrener.cluster.storage;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.Rejections;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a running cluster other claim templates, for a growth or a move, without restarting a pod. A StatefulSet's
 * templates cannot change, so it grows the claims that are to grow, stores the StatefulSet, deletes that without its pods,
 * creates its successor, and gives the successor the old one's field owners.
 */
public record VolumeExpansionStep(Snapshot snapshot, ClusterSettings settings) {
    public static final String OPERATION = "VolumeExpansion";
    public static final StatusReason GROWING = new StatusReason("ExpandingVolumes", "The volumes grow");

    private static final String REASON = "the claim templates change";

    /** The writes up to the delete. */
    public StepResult begin(ClusterModel model, StatefulSetView statefulSet) {
        if (!statefulSet.meta().isControlledBy(snapshot.cluster())) {
            return StepResult.NONE;
        }
        if (!VolumeResize.isNeeded(model, statefulSet)) {
            return StepResult.write(forget())
                    .onlyIf(snapshot.annotation(StatefulSetReplacement.ANNOTATION)
                            .isPresent());
        }
        List<Proposal> claims = VolumeResize.claims(model, statefulSet, snapshot);
        if (!claims.isEmpty()) {
            return StepResult.all(claims.stream().map(this::propose)).inOneBatch();
        }
        // Before 1.34 Kubernetes may refuse these. The template is lowered all the same, for the claims to come.
        List<Action.Propose> withdrawals = VolumeResize.withdrawals(model, statefulSet, snapshot).stream()
                .filter(claim -> snapshot.memory().dryRuns().rejection(claim).isEmpty())
                .map(claim -> new Action.Propose(claim, REASON, false))
                .toList();
        if (!withdrawals.isEmpty()) {
            return StepResult.write(withdrawals);
        }
        return StepResult.from(snapshot.lookups().object(statefulSet.object().ref()), whole -> replace(model, whole));
    }

    /** The writes after the delete. They come before all others, and depend on nothing but what was stored. */
    public StepResult resume(StatefulSetReplacement stored, Optional<StatefulSetView> statefulSet) {
        if (stored.isOutdated(snapshot, statefulSet)) {
            return StepResult.write(forget());
        }
        if (statefulSet.isEmpty()) {
            return propose(new Proposal.Create(snapshot.names().statefulSet(), stored.successor()));
        }
        // The create has made us the owner of the server's defaults and of other writers' fields.
        ObjectNode owners = Json.object().set("managedFields", stored.managedFields());
        return StepResult.write(
                        List.of(new Action.PatchMetadata(statefulSet.get().object(), owners, REASON), forget()))
                .onlyIf(!statefulSet.get().meta().uid().equals(stored.oldUid()));
    }

    private StepResult replace(ClusterModel model, ObjectNode whole) {
        KubeObject cluster = snapshot.cluster();
        StatefulSetView old = StatefulSetView.ofJson(whole);
        Proposal.Create successor = VolumeResize.successor(model, old);
        StatefulSetReplacement replacement = new StatefulSetReplacement(
                old.meta().uid(), successor.object(), whole.deepCopy().withArray("/metadata/managedFields"));
        if (!replacement.isTrusted(cluster, settings)) {
            String message = "the StatefulSet cannot be made anew: another writer has put a"
                    + " privileged setting in it. Have the administrator add that to ALLOWED_PRIVILEGED_OVERRIDES";
            return StepResult.refuse(new Refusal(ClaimTemplates.fieldOf(model), RefusalReasons.PRIVILEGED, message));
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
        if (!isStored) {
            String packed = AnnotationCodec.pack(replacement);
            return StepResult.writeAnnotation(cluster, StatefulSetReplacement.ANNOTATION, packed, REASON);
        }
        // The storage may be quicker than the next plan, so the status must have the operation before all signs of it
        // go.
        if (VolumeResize.grows(model, old)
                && snapshot.status().volumeMove() == null
                && !snapshot.isUnderWay(OPERATION)) {
            return StepResult.waitFor(GROWING).and(StepResult.recheckSoon(snapshot));
        }
        String reason = REASON + ", and claim templates cannot change; the pods keep running";
        return StepResult.write(new Action.Delete(old.object(), true, reason));
    }

    private StepResult propose(Proposal proposal) {
        return StepResult.propose(snapshot, proposal, REASON);
    }

    private Action forget() {
        String reason = "no StatefulSet is being replaced any more";
        return Action.PatchMetadata.annotation(snapshot.cluster(), StatefulSetReplacement.ANNOTATION, null, reason);
    }
}
