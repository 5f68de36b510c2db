package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.StatusReason;
import java.util.Optional;
import java.util.Set;

/** Reasons not to change a cluster's membership at all. Each method takes what is not done, followed by the way out. */
public final class Objections {
    private Objections() {}

    /** Changes rest on RabbitMQ's internals, so none is made on a series that this release does not know. */
    public static Optional<StatusReason> unknownVersion(Snapshot snapshot, String whatAndWayOut) {
        return snapshot.brokers()
                .statuses()
                .flatMap(NodeStatuses::unknownVersion)
                .map(version -> StatusReason.stall(
                        "UnknownVersion",
                        "This release of the operator does not know the internals of RabbitMQ %s, so it does not %s"
                                .formatted(version, whatAndWayOut)));
    }

    /** An override can give the nodes other names than the generated ones, and members are changed by name. */
    static Optional<StatusReason> unknownName(Names names, Set<String> members, int ordinal, String whatAndWayOut) {
        String pod = names.pod(ordinal);
        return members.stream()
                .filter(member -> member.contains("@" + pod + ".") && !member.equals(names.node(ordinal)))
                .findFirst()
                .map(member -> StatusReason.stall(
                        "UnknownNodeName",
                        "The node of pod %s is called %s, and not %s, so the operator does not %s"
                                .formatted(pod, member, names.node(ordinal), whatAndWayOut)));
    }
}
