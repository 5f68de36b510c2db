package dev.warrener.cluster.plan;

import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.credentials.ManagementLogin;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.validate.ForcedImage;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;

import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What must be on the cluster's own metadata before a child is changed, in one write. */
final class AcceptSpecStep {
    /** Where no broker runs, no answer wakes the cluster to find that the gate has waited long enough. */
    private static final Duration LOOK_AT_UPGRADE_AGAIN = Duration.ofSeconds(30);

    private AcceptSpecStep() {}

    static void beforeAnyChange(Draft draft, ValidatedSpec validated, boolean hasStatefulSet) {
        KubeObject cluster = draft.snapshot().cluster();
        if (validated.refusals().stream().anyMatch(held -> held.reason().equals(RefusalReasons.CHECKING_UPGRADE))) {
            draft.reached(draft.snapshot().now().plus(LOOK_AT_UPGRADE_AGAIN));
        }
        ObjectNode metadata = Json.object();
        if (!cluster.meta().finalizers().contains(Annotations.FINALIZER)) {
            metadata.set("finalizers", Json.trees(cluster.meta().finalizers()).add(Annotations.FINALIZER));
            validated.model()
                    .filter(unused -> validated.canRunPods() && !hasStatefulSet)
                    .flatMap(model -> firstCredentials(draft, model))
                    .ifPresent(
                            hash -> metadata.withObjectProperty("annotations").put(Annotations.CREDENTIALS, hash));
        }
        validated.toStore()
                .ifPresent(accepted ->
                        metadata.withObjectProperty("annotations").put(LastGoodSpec.ANNOTATION, AnnotationCodec.pack(accepted)));
        if (validated.toStore().isPresent() && ForcedImage.cameWithAnOldExport(draft.snapshot())) {
            metadata.withObjectProperty("annotations").putNull(Annotations.FORCE_IMAGE);
        }
        if (!metadata.isEmpty()) {
            String reason = validated.toStore().isPresent() ? "the spec is accepted" : "the finalizer is missing";
            draft.step(new Action.PatchMetadata(cluster, metadata, reason));
        }
    }

    /** A new cluster's Secrets are made first, so that noting what its brokers start with takes no write of its own. */
    private static Optional<String> firstCredentials(Draft draft, ClusterModel model) {
        if (model.meta().annotation(Annotations.CREDENTIALS).isPresent()) {
            return Optional.empty();
        }
        new ChildrenStep(draft, model).makeSecrets();
        return ManagementLogin.of(model, draft.inquiry())
                .credentials()
                .flatMap(user -> RotationStep.fingerprint(draft, user));
    }
}
