package dev.warrener.cluster.health;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.Placement;
import dev.warrener.broker.Placement.Queue;
import dev.warrener.broker.Placement.State;
import dev.warrener.cluster.membership.MemberMoves;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.step.BrokerProblem;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Says the worst that a check of the members' logs has found. */
final class LogProblems {
    /** @param patience how long the brokers get to repair it, before it needs a person */
    record Problem(String reason, String message, Duration patience) {}

    /** A long log takes its time to be copied. */
    private static final Duration CATCHING_UP_PATIENCE = Duration.ofMinutes(30);

    /** While a pod is not ready, its members are expected to be missing. Only a leader or a majority that is lost counts then. */
    static Optional<Problem> worst(LogCheck check, boolean allReady) {
        if (check instanceof LogCheck.Failed failed && allReady) {
            String message =
                    "It is not known whether the queues' members hold their logs, so no broker is restarted: %s."
                            + " The check needs exec to reach the pods";
            return Optional.of(problem("MembersUnchecked", message.formatted(failed.cause())));
        }
        List<Queue> logs = check.found().stream().flatMap(Placement::logs).toList();
        List<Queue> incomplete =
                allReady ? check.found().stream().flatMap(Placement::incomplete).toList() : List.of();
        return first(logs, log -> !log.hasLeader(), LogProblems::withoutLeader)
                .or(() -> first(
                        logs, log -> 2 * lost(log).size() >= log.replicas().size(), LogProblems::withoutMajority))
                .or(() -> first(incomplete, log -> !lost(log).isEmpty(), LogProblems::missing))
                .or(() -> incomplete.stream().findFirst().map(LogProblems::catchingUp));
    }

    private static Optional<Problem> first(List<Queue> logs, Predicate<Queue> hasIt, Function<Queue, Problem> explain) {
        return logs.stream().filter(hasIt).findFirst().map(explain);
    }

    private static Problem withoutLeader(Queue log) {
        String nodes = log.replicas().stream().map(Placement.Replica::node).collect(joining(", "));
        String message =
                "There is no leader that holds the log of %s. Bring back the nodes of its members (%s). If their data is gone, %s";
        return problem("QueueWithoutLeader", message.formatted(log, nodes, lastResort(log)));
    }

    private static Problem withoutMajority(Queue log) {
        String message = "Too few members of %s hold its log for a majority. Restart no other node, and bring back %s."
                + " If their data is gone, %s";
        return problem("MajorityLost", message.formatted(log, String.join(", ", lost(log)), lastResort(log)));
    }

    private static Problem missing(Queue log) {
        String message = "The log of %s is missing on %s. If that lasts, remove that member and add it again"
                + " with the broker's tools, or delete its pod";
        return problem("MemberWithoutLog", message.formatted(log, String.join(", ", lost(log))));
    }

    private static Problem catchingUp(Queue log) {
        String wayOut = ". If the broker's tools show that a member does not advance, remove it and add it again";
        return new Problem(MemberMoves.AWAITING, MemberMoves.awaitingMessage(log) + wayOut, CATCHING_UP_PATIENCE);
    }

    private static Problem problem(String reason, String message) {
        return new Problem(reason, message, BrokerProblem.PATIENCE);
    }

    private static String lastResort(Queue log) {
        return log.type() == Placement.Type.QUORUM || log.type() == Placement.Type.STREAM
                ? "save what can be read, then delete the queue and declare it again"
                : "move to a new cluster";
    }

    private static List<String> lost(Queue log) {
        return log.replicas().stream()
                .filter(replica -> Set.of(State.EMPTY, State.ABSENT, State.DOWN).contains(replica.state()))
                .map(Placement.Replica::node)
                .toList();
    }
}
