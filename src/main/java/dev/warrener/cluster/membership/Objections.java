package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.StatusReason;
import java.util.Optional;
import java.util.Set;

/** Reasons not to change a cluster's membership at all. Each method takes what is not done, followed by the way out. */
public final class Objections {

    /** Changes rest on RabbitMQ's internals, so none is made on a series that this release does not know. */
    public static Optional<StatusReason> unknownVersion(Snapshot snapshot, String whatAndWayOut) {
        Optional<String> unknown = snapshot.brokers().polls().statuses().flatMap(NodeStatuses::unknownVersion);
        String message = "This release of the operator does not know the internals of RabbitMQ %s, so it does not %s";
        return unknown.map(version -> StatusReason.stall("UnknownVersion", message.formatted(version, whatAndWayOut)));
    }

    /** An override can give the nodes other names than the generated ones, and members are changed by name. */
    static Optional<StatusReason> unknownName(Names names, Set<String> members, int ordinal, String whatAndWayOut) {
        String pod = names.pod(ordinal);
        String node = names.node(ordinal);
        String message = "The node of pod %s is called %s, and not %s, so the operator does not %s";
        return members.stream()
                .filter(member -> member.contains("@" + pod + ".") && !member.equals(node))
                .findFirst()
                .map(name -> StatusReason.stall("UnknownNodeName", message.formatted(pod, name, node, whatAndWayOut)));
    }
}
