package dev.warrener.api.crd;

import dev.warrener.api.backup.BackupSpec;
import dev.warrener.api.backup.BackupStatus;
import dev.warrener.api.backup.ScheduleSpec;
import dev.warrener.api.backup.ScheduleStatus;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.api.topology.BindingSpec;
import dev.warrener.api.topology.ExchangeSpec;
import dev.warrener.api.topology.FederationSpec;
import dev.warrener.api.topology.OperatorPolicySpec;
import dev.warrener.api.topology.PermissionSpec;
import dev.warrener.api.topology.PolicySpec;
import dev.warrener.api.topology.QueueSpec;
import dev.warrener.api.topology.SchemaReplicationSpec;
import dev.warrener.api.topology.ShovelSpec;
import dev.warrener.api.topology.SuperStreamSpec;
import dev.warrener.api.topology.SuperStreamStatus;
import dev.warrener.api.topology.TopicPermissionSpec;
import dev.warrener.api.topology.TopologyStatus;
import dev.warrener.api.topology.UserSpec;
import dev.warrener.api.topology.UserStatus;
import dev.warrener.api.topology.VhostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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

    private static final Column VHOST = Column.of("Vhost", "string", ".spec.vhost");
    private static final Column NAME = Column.of("Declares", "string", ".spec.name");
    private static final Column TYPE = Column.of("Type", "string", ".spec.type");
    private static final Column PATTERN = Column.of("Pattern", "string", ".spec.pattern");
    private static final Column USER = Column.of("User", "string", ".spec.user");
    private static final Column USER_REFERENCE = Column.of("UserRef", "string", ".spec.userReference.name");

    static final List<Kind> TOPOLOGY = List.of(
            topology("Vhost", "vhosts", VhostSpec.class, NAME),
            Kind.of("User", "users", "v1beta1", UserSpec.class, UserStatus.class)
                    .withColumns(columns(Column.of("Username", "string", ".status.username"))),
            topology("Permission", "permissions", PermissionSpec.class, VHOST, USER, USER_REFERENCE),
            topology("TopicPermission", "topicpermissions", TopicPermissionSpec.class, VHOST, USER, USER_REFERENCE),
            topology("Exchange", "exchanges", ExchangeSpec.class, VHOST, NAME, TYPE),
            topology("Queue", "queues", QueueSpec.class, VHOST, NAME, TYPE),
            topology(
                    "Binding",
                    "bindings",
                    BindingSpec.class,
                    VHOST,
                    Column.of("Source", "string", ".spec.source"),
                    Column.of("Destination", "string", ".spec.destination"),
                    Column.of("Key", "string", ".spec.routingKey")),
            topology("Policy", "policies", PolicySpec.class, VHOST, NAME, PATTERN),
            topology("OperatorPolicy", "operatorpolicies", OperatorPolicySpec.class, VHOST, NAME, PATTERN),
            topology("Federation", "federations", FederationSpec.class, VHOST, NAME),
            topology("Shovel", "shovels", ShovelSpec.class, VHOST, NAME),
            topology("SchemaReplication", "schemareplications", SchemaReplicationSpec.class),
            Kind.of("SuperStream", "superstreams", "v1alpha1", SuperStreamSpec.class, SuperStreamStatus.class)
                    .withColumns(columns(VHOST, NAME, Column.of("Partitions", "integer", ".spec.partitions"))));

    private static final Column BACKED_UP = Column.of("Cluster", "string", ".spec.cluster");
    private static final Column CONTENTS = Column.of("Contents", "string", ".spec.contents");

    static final List<Kind> BACKUP = List.of(
            Kind.ofOurs("RabbitmqBackup", "rabbitmqbackups", BackupSpec.class, BackupStatus.class)
                    .withColumns(
                            Column.condition("Ready", "Ready", "status"),
                            BACKED_UP,
                            CONTENTS,
                            Column.of("Phase", "string", ".status.phase"),
                            Column.condition("Reason", "Ready", "reason"),
                            Column.of("ID", "string", ".status.id"),
                            Column.AGE,
                            Column.of("Bytes", "integer", ".status.sizeBytes").wide(),
                            Column.of("Stopped", "integer", ".status.stoppedSeconds")
                                    .wide(),
                            Column.condition("Message", "Ready", "message").wide()),
            Kind.ofOurs("RabbitmqBackupSchedule", "rabbitmqbackupschedules", ScheduleSpec.class, ScheduleStatus.class)
                    .withColumns(
                            Column.condition("Ready", "Ready", "status"),
                            BACKED_UP,
                            CONTENTS,
                            Column.of("Schedule", "string", ".spec.schedule"),
                            Column.of("Last success", "date", ".status.lastSuccessAt"),
                            Column.of("Next", "string", ".status.nextRunAt"),
                            Column.AGE,
                            Column.condition("Message", "Ready", "message").wide()));

    static final List<Kind> ALL =
            Stream.of(List.of(CLUSTER), TOPOLOGY, BACKUP).flatMap(List::stream).toList();

    private Kinds() {}

    private static Kind topology(String name, String plural, Class<? extends Record> spec, Column... own) {
        return Kind.of(name, plural, "v1beta1", spec, TopologyStatus.class).withColumns(columns(own));
    }

    private static Column[] columns(Column... own) {
        var columns = new ArrayList<Column>();
        columns.add(Column.condition("Ready", "Ready", "status"));
        columns.add(Column.of("Cluster", "string", ".spec.rabbitmqClusterReference.name"));
        columns.addAll(List.of(own));
        columns.add(Column.AGE);
        columns.add(Column.condition("Message", "Ready", "message").wide());
        return columns.toArray(Column[]::new);
    }
}
