package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.admit.Enlargement;
import dev.warrener.cluster.admit.Packed;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.admit.Reasons;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a running cluster larger volumes without restarting a pod. Claim templates cannot change, so: grow the claims,
 * store the StatefulSet, delete it but not its pods, create its successor, and give that the old one's field owners.
 */
final class Growth {
    private static final String REASON = "the size of the storage changes";

    private Growth() {}

    /** The steps up to the delete. */
    static void begin(Draft draft, Blueprint blueprint, KubeObject cached, Policy policy) {
        KubeObject cluster = draft.snapshot().cluster();
        if (draft.hasStep() || !cached.meta().isControlledBy(cluster)) {
            return;
        }
        if (!Enlargement.isNeeded(blueprint, cached.tree())) {
            if (cluster.meta().annotation(Replacement.ANNOTATION).isPresent()) {
                draft.step(forget(cluster));
            }
            return;
        }
        List<Proposal> claims = Enlargement.claims(blueprint, cached.tree(), draft.inquiry());
        if (!claims.isEmpty()) {
            draft.step(claims.stream()
                    .flatMap(claim -> draft.propose(claim, REASON, false).stream())
                    .toList());
            return;
        }
        // Before 1.34 Kubernetes may refuse these. The template is lowered all the same, for the claims to come.
        List<Action> withdrawals = Enlargement.withdrawals(blueprint, cached.tree(), draft.inquiry()).stream()
                .filter(claim ->
                        draft.snapshot().memory().verdicts().rejection(claim).isEmpty())
                .<Action>map(claim -> new Action.Propose(claim, REASON, false))
                .toList();
        if (!withdrawals.isEmpty()) {
            draft.step(withdrawals);
            return;
        }
        draft.inquiry().whole(cached.ref()).ifPresent(whole -> replace(draft, blueprint, whole, policy));
    }

    /** The steps after the delete. They come before all else, and depend on nothing but what was stored. */
    static void resume(Draft draft, Replacement stored, Optional<KubeObject> statefulSet) {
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
                    new Action.Mark(statefulSet.get(), owners, REASON),
                    forget(draft.snapshot().cluster())));
        }
    }

    private static void replace(Draft draft, Blueprint blueprint, ObjectNode whole, Policy policy) {
        KubeObject cluster = draft.snapshot().cluster();
        KubeObject old = KubeObject.of(Kind.STATEFUL_SET, whole);
        Proposal.Create successor = Enlargement.successor(blueprint, old.tree());
        Replacement replacement =
                new Replacement(old.meta().uid(), successor.object(), whole.withArray("/metadata/managedFields"));
        if (!replacement.isTrusted(cluster, policy)) {
            draft.refusals.add(new Refusal(
                    "spec.persistence",
                    Reasons.PRIVILEGED,
                    "the claims have grown, but the StatefulSet cannot be made anew: another writer has put a privileged"
                            + " setting in it. Have the administrator add that to ALLOWED_PRIVILEGED_OVERRIDES"));
            return;
        }
        // Nothing is deleted before the server has agreed to what will take its place.
        draft.inquiry().rehearse(List.of(successor));
        if (draft.propose(successor, REASON, false).isEmpty()) {
            return;
        }
        boolean isStored = Replacement.storedOn(cluster, policy)
                .filter(stored -> stored.oldUid().equals(old.meta().uid()))
                .filter(stored -> Json.digest(stored.successor()).equals(Json.digest(successor.object())))
                .isPresent();
        draft.step(
                isStored
                        ? new Action.Delete(
                                old, true, REASON + ", and claim templates cannot change; the pods keep running")
                        : Action.Mark.annotation(cluster, Replacement.ANNOTATION, Packed.pack(replacement), REASON));
    }

    private static Action forget(KubeObject cluster) {
        return Action.Mark.annotation(
                cluster, Replacement.ANNOTATION, null, "no StatefulSet is being replaced any more");
    }
}
