package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.Inventory;
import dev.warrener.broker.Inventory.Queue;
import dev.warrener.broker.Inventory.State;
import dev.warrener.cluster.observe.LogCheck;
import java.util.Optional;

/** Says the worst that a check of the members' logs has found. */
final class LogFindings {
    private LogFindings() {}

    /** While a pod is not ready, its members are expected to be missing, and only what is lost with them is news. */
    static Optional<Finding> of(LogCheck check, boolean allReady) {
        if (check instanceof LogCheck.Failed failed && allReady) {
            return Optional.of(Finding.stall(
                    "MembersUnchecked",
                    "It is not known whether the queues' members hold their logs, so no broker is restarted: %s. The check needs exec to reach the pods"
                            .formatted(failed.cause())));
        }
        return check.found()
                .flatMap(inventory -> withoutLeader(inventory)
                        .or(() -> withoutMajority(inventory))
                        .or(() -> incomplete(inventory).filter(unused -> allReady)));
    }

    private static Optional<Finding> withoutLeader(Inventory inventory) {
        return inventory
                .logs()
                .filter(log -> !log.hasLeader())
                .findFirst()
                .map(log -> Finding.stall(
                        "QueueWithoutLeader",
                        "There is no leader that holds the log of %s. Bring back the nodes of its members (%s). If their data is gone, %s"
                                .formatted(log, nodes(log), lastResort(log))));
    }

    private static Optional<Finding> withoutMajority(Inventory inventory) {
        return inventory
                .logs()
                .filter(log ->
                        2 * log.replicas().stream().filter(LogFindings::isLost).count()
                                >= log.replicas().size())
                .findFirst()
                .map(log -> Finding.stall(
                        "MajorityLost",
                        "Too few members of %s hold its log for a majority. Restart no other node, and bring back %s. If their data is gone, %s"
                                .formatted(log, lost(log), lastResort(log))));
    }

    private static Optional<Finding> incomplete(Inventory inventory) {
        return inventory
                .incomplete()
                .filter(log -> !lost(log).isEmpty())
                .findFirst()
                .map(log -> Finding.stall(
                        "MemberWithoutLog",
                        "The log of %s is missing on %s. If that lasts, remove that member and add it again with the broker's tools, or delete its pod"
                                .formatted(log, lost(log))))
                .or(
                        () -> inventory
                                .incomplete()
                                .findFirst()
                                .map(
                                        log -> Finding.stall(
                                                Placement.AWAITING,
                                                Placement.awaitingMessage(log)
                                                        + ". If the broker's tools show that a member does not advance, remove it and add it again")));
    }

    private static String lastResort(Queue log) {
        return log.type() == Inventory.Type.QUORUM || log.type() == Inventory.Type.STREAM
                ? "save what can be read, then delete the queue and declare it again"
                : "move to a new cluster";
    }

    private static boolean isLost(Inventory.Replica replica) {
        return replica.state() == State.EMPTY || replica.state() == State.ABSENT || replica.state() == State.DOWN;
    }

    private static String lost(Queue log) {
        return log.replicas().stream()
                .filter(LogFindings::isLost)
                .map(Inventory.Replica::node)
                .collect(joining(", "));
    }

    private static String nodes(Queue log) {
        return log.replicas().stream().map(Inventory.Replica::node).collect(joining(", "));
    }
}
