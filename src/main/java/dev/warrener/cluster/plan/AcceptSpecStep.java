package dev.warrener.cluster.plan;

import dev.warrener.api.Refusal;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.credentials.SecretsStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.validate.ForcedImage;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.runtime.Finalizers;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reports the held fields, and stores the accepted spec and the finalizer on the cluster before any child changes. */
final class AcceptSpecStep {
    /** Where no broker runs, no answer triggers the reconcile which finds that the upgrade gate has waited long enough. */
    private static final Duration RECHECK_UPGRADE = Duration.ofSeconds(30);

    /** No event says that a right has been granted, or that an object without our label has gone. */
    private static final Duration RECHECK_RIGHTS = Duration.ofMinutes(1);

    static StepResult plan(Snapshot snapshot, ValidatedSpec spec, boolean hasStatefulSet, boolean servesClients) {
        boolean checksUpgrade = spec.holdsFor(RefusalReasons.CHECKING_UPGRADE);
        StepResult result = StepResult.all(spec.refusals().stream().map(AcceptSpecStep::hold))
                .and(StepResult.recheckIn(snapshot, RECHECK_UPGRADE).onlyIf(checksUpgrade))
                .and(StepResult.recheckIn(snapshot, RECHECK_RIGHTS)
                        .onlyIf(spec.holdsFor(RefusalReasons.RIGHTS) || spec.holdsFor(RefusalReasons.NAME_TAKEN)))
                .and(StepResult.of(Effect.Poll.DEPRECATIONS)
                        .onlyIf(checksUpgrade || spec.holdsFor(RefusalReasons.UPGRADE)))
                .and(StepResult.from(
                        spec.model(), model -> new ChildrenStep(snapshot, model, servesClients).pinNodePorts()));

        ObjectNode metadata = Finalizers.adding(snapshot.cluster(), Annotations.FINALIZER);
        boolean hasHash = snapshot.annotation(Annotations.CREDENTIALS).isPresent();
        boolean isNew = !metadata.isEmpty() && !hasStatefulSet && !hasHash;
        // A new cluster's Secrets are made first, so that storing their hash takes no write of its own.
        if (isNew && spec.canRunPods() && spec.model().isPresent()) {
            ClusterModel model = spec.model().get();
            result = result.and(new SecretsStep(snapshot, model).plan(true).result());
            Optional<Credentials> user = ManagementAccess.of(snapshot, model).credentials();
            Optional<String> hash = user.flatMap(found -> RotationStep.fingerprint(snapshot, found));
            hash.ifPresent(text -> metadata.withObjectProperty("annotations").put(Annotations.CREDENTIALS, text));
        }
        if (result.hasWrites()) {
            return result;
        }
        if (spec.toStore().isPresent()) {
            ObjectNode annotations = metadata.withObjectProperty("annotations");
            annotations.put(
                    LastGoodSpec.ANNOTATION, AnnotationCodec.pack(spec.toStore().get()));
            if (ForcedImage.cameWithAnOldExport(snapshot)) {
                annotations.putNull(Annotations.FORCE_IMAGE);
            }
        }
        String reason = spec.toStore().isPresent() ? "the spec is accepted" : "the finalizer is missing";
        Action patch = new Action.PatchMetadata(snapshot.cluster(), metadata, reason);
        return result.and(StepResult.write(patch).onlyIf(!metadata.isEmpty()));
    }

    /** A field that is held only until the brokers have answered needs nobody, so it is a wait and not a refusal. */
    private static StepResult hold(Refusal field) {
        return RefusalReasons.WHILE_CHECKING.contains(field.reason())
                ? StepResult.waitFor(field.reason(), field.message())
                : StepResult.refuse(field);
    }
}
