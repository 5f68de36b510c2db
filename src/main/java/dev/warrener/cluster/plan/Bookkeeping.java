package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Accepted;
import dev.warrener.cluster.admit.Admitted;
import dev.warrener.cluster.admit.ForcedImage;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Packed;
import dev.warrener.cluster.admit.Reasons;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What must be on the cluster's own metadata before a child is changed, in one write. */
final class Bookkeeping {
    /** Where no broker runs, no answer wakes the cluster to find that the gate has waited long enough. */
    private static final Duration LOOK_AT_UPGRADE_AGAIN = Duration.ofSeconds(30);

    private Bookkeeping() {}

    static void beforeAnyChange(Draft draft, Admitted admitted, boolean hasStatefulSet) {
        KubeObject cluster = draft.snapshot().cluster();
        if (admitted.refusals().stream().anyMatch(held -> held.reason().equals(Reasons.CHECKING_UPGRADE))) {
            draft.reached(draft.snapshot().now().plus(LOOK_AT_UPGRADE_AGAIN));
        }
        ObjectNode metadata = Json.object();
        if (!cluster.meta().finalizers().contains(Marks.FINALIZER)) {
            metadata.set("finalizers", Json.trees(cluster.meta().finalizers()).add(Marks.FINALIZER));
            admitted.blueprint()
                    .filter(unused -> admitted.sound() && !hasStatefulSet)
                    .flatMap(blueprint -> firstCredentials(draft, blueprint))
                    .ifPresent(
                            hash -> metadata.withObjectProperty("annotations").put(Marks.CREDENTIALS, hash));
        }
        admitted.toStore()
                .ifPresent(accepted ->
                        metadata.withObjectProperty("annotations").put(Accepted.ANNOTATION, Packed.pack(accepted)));
        if (admitted.toStore().isPresent() && ForcedImage.cameWithAnOldExport(draft.snapshot())) {
            metadata.withObjectProperty("annotations").putNull(Marks.FORCE_IMAGE);
        }
        if (!metadata.isEmpty()) {
            String reason = admitted.toStore().isPresent() ? "the spec is accepted" : "the finalizer is missing";
            draft.step(new Action.Mark(cluster, metadata, reason));
        }
    }

    /** A new cluster's Secrets are made first, so that noting what its brokers start with takes no write of its own. */
    private static Optional<String> firstCredentials(Draft draft, Blueprint blueprint) {
        if (blueprint.meta().annotation(Marks.CREDENTIALS).isPresent()) {
            return Optional.empty();
        }
        new Children(draft, blueprint).makeSecrets();
        return ManagementAccess.of(blueprint, draft.inquiry())
                .credentials()
                .flatMap(user -> Rotation.fingerprint(draft, user));
    }
}
