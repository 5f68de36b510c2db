package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Accepted;
import dev.warrener.cluster.admit.Admitted;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Packed;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import tools.jackson.databind.node.ObjectNode;

/** What must be on the cluster's own metadata before a child is changed, in one write. */
final class Bookkeeping {
    private Bookkeeping() {}

    static void beforeAnyChange(Draft draft, Admitted admitted) {
        KubeObject cluster = draft.snapshot().cluster();
        ObjectNode metadata = Json.object();
        if (!cluster.meta().finalizers().contains(Marks.FINALIZER)) {
            metadata.set("finalizers", Json.trees(cluster.meta().finalizers()).add(Marks.FINALIZER));
        }
        admitted.toStore()
                .ifPresent(
                        accepted -> metadata.putObject("annotations").put(Accepted.ANNOTATION, Packed.pack(accepted)));
        if (!metadata.isEmpty()) {
            String reason = admitted.toStore().isPresent() ? "the spec is accepted" : "the finalizer is missing";
            draft.step(new Action.Mark(cluster, metadata, reason));
        }
    }
}
