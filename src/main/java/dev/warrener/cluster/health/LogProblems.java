package dev.warrener.cluster.health;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.Placement;
import dev.warrener.broker.Placement.Queue;
import dev.warrener.broker.Placement.State;
import dev.warrener.cluster.membership.MemberMoves;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.step.StatusReason;
import java.util.Optional;

/** Says the worst that a check of the members' logs has found. */
final class LogProblems {
    private LogProblems() {}

    /** While a pod is not ready, its members are expected to be missing, and only what is lost with them is news. */
    static Optional<StatusReason> of(LogCheck check, boolean allReady) {
        if (check instanceof LogCheck.Failed failed && allReady) {
            return Optional.of(StatusReason.stall(
                    "MembersUnchecked",
                    "It is not known whether the queues' members hold their logs, so no broker is restarted: %s. The check needs exec to reach the pods"
                            .formatted(failed.cause())));
        }
        return check.found()
                .flatMap(placement -> withoutLeader(placement)
                        .or(() -> withoutMajority(placement))
                        .or(() -> incomplete(placement).filter(unused -> allReady)));
    }

    private static Optional<StatusReason> withoutLeader(Placement placement) {
        return placement
                .logs()
                .filter(log -> !log.hasLeader())
                .findFirst()
                .map(log -> StatusReason.stall(
                        "QueueWithoutLeader",
                        "There is no leader that holds the log of %s. Bring back the nodes of its members (%s). If their data is gone, %s"
                                .formatted(log, nodes(log), lastResort(log))));
    }

    private static Optional<StatusReason> withoutMajority(Placement placement) {
        return placement
                .logs()
                .filter(log ->
                        2 * log.replicas().stream().filter(LogProblems::isLost).count()
                                >= log.replicas().size())
                .findFirst()
                .map(log -> StatusReason.stall(
                        "MajorityLost",
                        "Too few members of %s hold its log for a majority. Restart no other node, and bring back %s. If their data is gone, %s"
                                .formatted(log, lost(log), lastResort(log))));
    }

    private static Optional<StatusReason> incomplete(Placement placement) {
        return placement
                .incomplete()
                .filter(log -> !lost(log).isEmpty())
                .findFirst()
                .map(log -> StatusReason.stall(
                        "MemberWithoutLog",
                        "The log of %s is missing on %s. If that lasts, remove that member and add it again with the broker's tools, or delete its pod"
                                .formatted(log, lost(log))));
    }

    /** Says which log is being copied, if one is. */
    static Optional<String> catchingUp(LogCheck check, boolean allReady) {
        return check.found()
                .filter(unused -> allReady)
                .flatMap(placement -> placement.incomplete().findFirst())
                .map(log -> MemberMoves.awaitingMessage(log)
                        + ". If the broker's tools show that a member does not advance, remove it and add it again");
    }

    private static String lastResort(Queue log) {
        return log.type() == Placement.Type.QUORUM || log.type() == Placement.Type.STREAM
                ? "save what can be read, then delete the queue and declare it again"
                : "move to a new cluster";
    }

    private static boolean isLost(Placement.Replica replica) {
        return replica.state() == State.EMPTY || replica.state() == State.ABSENT || replica.state() == State.DOWN;
    }

    private static String lost(Queue log) {
        return log.replicas().stream()
                .filter(LogProblems::isLost)
                .map(Placement.Replica::node)
                .collect(joining(", "));
    }

    private static String nodes(Queue log) {
        return log.replicas().stream().map(Placement.Replica::node).collect(joining(", "));
    }
}
