package dev.warrener.cluster.membership;

import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.step.StatusReason;

import java.util.Optional;
import java.util.Set;

/** An override can give the nodes other names than the generated ones, by which alone members are changed. */
final class NodeNames {
    private NodeNames() {}

    /** Why a change is not made, if the node of that pod is a member under another name. */
    static Optional<StatusReason> objection(Names names, Set<String> members, String pod, String deedAndWayOut) {
        String expected = names.node(names.ordinalOf(pod).orElseThrow());
        return members.stream()
                .filter(member -> member.contains("@" + pod + ".") && !member.equals(expected))
                .findFirst()
                .map(member -> StatusReason.stall(
                        "UnknownNodeName",
                        "The node of pod %s is called %s, and not %s, so the operator does not %s"
                                .formatted(pod, member, expected, deedAndWayOut)));
    }
}
