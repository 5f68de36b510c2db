package dev.warrener.cluster.storage;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.VolumeResize;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.AnnotationCodec;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a running cluster larger volumes without restarting a pod. Claim templates cannot change, so: grow the claims,
 * store the StatefulSet, delete it but not its pods, create its successor, and give that the old one's field owners.
 */
public final class VolumeExpansionStep {
    private static final String REASON = "the size of the storage changes";

    private VolumeExpansionStep() {}

    /** The steps up to the delete. */
    public static void begin(Draft draft, ClusterModel model, KubeObject cached, ClusterSettings settings) {
        KubeObject cluster = draft.snapshot().cluster();
        if (draft.hasStep() || !cached.meta().isControlledBy(cluster)) {
            return;
        }
        if (!VolumeResize.isNeeded(model, cached.tree())) {
            if (cluster.meta().annotation(StatefulSetReplacement.ANNOTATION).isPresent()) {
                draft.step(forget(cluster));
            }
            return;
        }
        List<Proposal> claims = VolumeResize.claims(model, cached.tree(), draft.inquiry());
        if (!claims.isEmpty()) {
            draft.step(claims.stream()
                    .flatMap(claim -> draft.propose(claim, REASON, false).stream())
                    .toList());
            return;
        }
        // Before 1.34 Kubernetes may refuse these. The template is lowered all the same, for the claims to come.
        List<Action> withdrawals = VolumeResize.withdrawals(model, cached.tree(), draft.inquiry()).stream()
                .filter(claim ->
                        draft.snapshot().memory().dryRuns().rejection(claim).isEmpty())
                .<Action>map(claim -> new Action.Propose(claim, REASON, false))
                .toList();
        if (!withdrawals.isEmpty()) {
            draft.step(withdrawals);
            return;
        }
        draft.inquiry().whole(cached.ref()).ifPresent(whole -> replace(draft, model, whole, settings));
    }

    /** The steps after the delete. They come before all else, and depend on nothing but what was stored. */
    public static void resume(Draft draft, StatefulSetReplacement stored, Optional<KubeObject> statefulSet) {
        Ref ref = draft.snapshot().names().statefulSet();
        if (stored.isOutdated(draft.snapshot(), statefulSet)) {
            draft.step(forget(draft.snapshot().cluster()));
        } else if (statefulSet.isEmpty()) {
            draft.propose(new Proposal.Create(ref, stored.successor()), REASON, false)
                    .ifPresent(draft::step);
        } else if (!statefulSet.get().meta().uid().equals(stored.oldUid())) {
            // Otherwise the create would have made us the owner of the server's defaults and of others' fields.
            ObjectNode owners = Json.object().set("managedFields", stored.managedFields());
            draft.step(List.of(
                    new Action.PatchMetadata(statefulSet.get(), owners, REASON),
                    forget(draft.snapshot().cluster())));
        }
    }

    private static void replace(Draft draft, ClusterModel model, ObjectNode whole, ClusterSettings settings) {
        KubeObject cluster = draft.snapshot().cluster();
        KubeObject old = KubeObject.of(Kind.STATEFUL_SET, whole);
        Proposal.Create successor = VolumeResize.successor(model, old.tree());
        StatefulSetReplacement replacement =
                new StatefulSetReplacement(old.meta().uid(), successor.object(), whole.withArray("/metadata/managedFields"));
        if (!replacement.isTrusted(cluster, settings)) {
            draft.refusals.add(new Refusal(
                    "spec.persistence",
                    RefusalReasons.PRIVILEGED,
                    "the claims have grown, but the StatefulSet cannot be made anew: another writer has put a privileged"
                            + " setting in it. Have the administrator add that to ALLOWED_PRIVILEGED_OVERRIDES"));
            return;
        }
        // Nothing is deleted before the server has agreed to what will take its place.
        draft.inquiry().rehearse(List.of(successor));
        if (draft.propose(successor, REASON, false).isEmpty()) {
            return;
        }
        boolean isStored = StatefulSetReplacement.storedOn(cluster, settings)
                .filter(stored -> stored.oldUid().equals(old.meta().uid()))
                .filter(stored -> Json.digest(stored.successor()).equals(Json.digest(successor.object())))
                .isPresent();
        draft.step(
                isStored
                        ? new Action.Delete(
                                old, true, REASON + ", and claim templates cannot change; the pods keep running")
                        : Action.PatchMetadata.annotation(cluster, StatefulSetReplacement.ANNOTATION, AnnotationCodec.pack(replacement), REASON));
    }

    private static Action forget(KubeObject cluster) {
        return Action.PatchMetadata.annotation(
                cluster, StatefulSetReplacement.ANNOTATION, null, "no StatefulSet is being replaced any more");
    }
}
