package dev.warrener.api.crd;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.ClusterStatus;
import java.util.List;

/** Every kind that gets a CRD and a section in the field reference. */
final class Kinds {
    static final Kind CLUSTER = Kind.of(
                    "RabbitmqCluster", "rabbitmqclusters", "v1beta1", ClusterSpec.class, ClusterStatus.class)
            .withShortNames("rmq")
            .withScale()
            .withColumns(
                    Column.condition("Ready", "Ready", "status"),
                    Column.of("Up", "integer", ".status.readyReplicas"),
                    Column.of("Wanted", "integer", ".spec.replicas"),
                    Column.condition("Reason", "Ready", "reason"),
                    Column.condition("AllReplicasReady", "AllReplicasReady", "status"),
                    Column.condition("ReconcileSuccess", "ReconcileSuccess", "status"),
                    Column.AGE,
                    Column.of("Version", "string", ".metadata.annotations.rabbitmq\\.com/version")
                            .wide(),
                    Column.condition("Message", "Ready", "message").wide());

    static final List<Kind> ALL = List.of(CLUSTER);

    private Kinds() {}
}
